import io.roundhouse.Reduction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs the manual's job, then fails one job and cancels another, and looks for what they have left. */
public class SparkDrill {
  public static void main(String[] arguments) throws Exception {
    SparkSum.main(arguments);
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("drill"))) {
      JavaRDD<Integer> ranks = spark.parallelize(List.of(0, 1), 2);
      List<Long> processes = SparkSum.runRanks(ranks, (_, _) -> ProcessHandle.current().pid());
      require(processes.stream().distinct().count() == 2, "the ranks share a process");

      failOneTask(ranks);
      requireNothingLeft(ranks);
      cancel(spark, ranks);
      requireNothingLeft(ranks);

      require(processes.containsAll(SparkSum.runRanks(ranks, (_, _) -> ProcessHandle.current().pid())), "an executor has ended");
      System.out.println("the drill passed");
    }
  }

  private static void failOneTask(JavaRDD<Integer> ranks) throws IOException {
    String seenByRankZero = scratch("failure");
    String reported =
        failureOf(
            () ->
                SparkSum.runRanks(
                    ranks,
                    (world, _) -> {
                      if (world.rank() == 1) {
                        throw new IllegalStateException("a bad record");
                      }
                      try {
                        return world.allreduce(1, Reduction.SUM).join();
                      } catch (RuntimeException e) {
                        write(seenByRankZero, e.toString());
                        throw e;
                      }
                    }));
    require(reported.contains("a bad record"), reported);
    String seen = Files.readString(Path.of(seenByRankZero));
    require(seen.contains("rank 1 has failed the job: java.lang.IllegalStateException: a bad record"), seen);
  }

  private static void cancel(JavaSparkContext spark, JavaRDD<Integer> ranks) throws InterruptedException {
    String waiting = scratch("waiting");
    CompletableFuture<String> failure =
        CompletableFuture.supplyAsync(
            () ->
                failureOf(
                    () ->
                        SparkSum.runRanks(
                            ranks,
                            (world, _) -> {
                              world.barrier().join();
                              write(waiting, "");
                              return world.receive(1 - world.rank(), 0).join().status().tag();
                            })));
    while (!Files.exists(Path.of(waiting)) && !failure.isDone()) {
      Thread.sleep(50);
    }
    spark.cancelAllJobs();
    require(failure.join().contains("cancelled"), failure.join());
  }

  /** A barrier stage starts only when both executors are free again, and has a task on each. */
  private static void requireNothingLeft(JavaRDD<Integer> ranks) {
    SparkSum.runRanks(ranks, (world, _) -> world.rank());
    var look =
        (scala.Function1<scala.collection.Iterator<Integer>, scala.collection.Iterator<String>> & java.io.Serializable)
            _ -> scala.collection.Iterator.single(leftovers());
    List<String> found =
        ranks.rdd().barrier().mapPartitions(look, false, scala.reflect.ClassTag.apply(String.class)).toJavaRDD().collect();
    require(found.equals(List.of("[]", "[]")), "left on the executors: " + found);
  }

  private static String leftovers() {
    try {
      Thread.sleep(2000); // An idle thread of a pool ends a moment after its job.
      return Stream.of(
              Thread.getAllStackTraces().keySet().stream().map(Thread::getName).filter(it -> it.startsWith("roundhouse-")),
              Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(it -> it.contains("memfd:roundhouse")),
              Files.readAllLines(Path.of("/proc/net/unix")).stream().filter(it -> it.contains("@roundhouse-")))
          .flatMap(it -> it)
          .toList()
          .toString();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String failureOf(Runnable job) {
    try {
      job.run();
      return "the job succeeded";
    } catch (Exception e) {
      return e.toString();
    }
  }

  private static String scratch(String name) {
    return Path.of(System.getenv("SPARK_LOCAL_DIRS"), name).toString();
  }

  private static void write(String file, String text) {
    try {
      Files.writeString(Path.of(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new AssertionError(complaint);
    }
  }
}
