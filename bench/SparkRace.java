import io.roundhouse.Buffer;
import io.roundhouse.Reduction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** See bench/spark. Each time is that of a whole Spark job on cached vectors, as the driver sees it. */
public class SparkRace {
  private static final int WARM_UPS = 2;
  private static final int RUNS = 5;
  private static final int SUMS_IN_A_LOOP = 10;

  private record Way(String name, int sums, DoubleSupplier lastElement) {}

  public static void main(String[] arguments) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("race"))) {
      int count = spark.getConf().getInt("spark.race.vectors", 0);
      JavaRDD<double[]> vectors = spark.parallelize(Collections.nCopies(count, 1.0), count).map(SparkSum::vectorOf).cache();
      // A barrier stage puts one vector on each executor.
      SparkSum.runRanks(vectors, (_, partition) -> partition.size());

      Map<Way, List<Double>> seconds = new LinkedHashMap<>();
      for (int run = -WARM_UPS; run < RUNS; run++) {
        for (Way way : run == -WARM_UPS ? ways(vectors) : List.copyOf(seconds.keySet())) {
          long start = System.nanoTime();
          if (way.lastElement.getAsDouble() != count) {
            throw new AssertionError(way.name + " gave a wrong sum");
          }
          seconds.computeIfAbsent(way, _ -> new ArrayList<>()).add((System.nanoTime() - start) / 1e9 / way.sums);
        }
      }
      print(seconds);
    }
  }

  private static List<Way> ways(JavaRDD<double[]> vectors) {
    return List.of(
        new Way("treeAggregate", 1, () -> last(vectors.treeAggregate(new double[0], SparkRace::add, SparkRace::add))),
        new Way("Roundhouse, the sum sent to the driver", 1, () -> last(sumAtDriver(vectors))),
        new Way("Roundhouse, the sum in every task", 1, () -> sumInTasks(vectors, 1)),
        new Way("the same, for each of ten sums in a job", SUMS_IN_A_LOOP, () -> sumInTasks(vectors, SUMS_IN_A_LOOP)));
  }

  /** The sum starts empty, which spares Spark from sending 100 MB of zeros to each task. */
  private static double[] add(double[] sum, double[] vector) {
    if (sum.length == 0) {
      return vector.clone();
    }
    for (int i = 0; i < vector.length; i++) {
      sum[i] += vector[i];
    }
    return sum;
  }

  private static double[] sumAtDriver(JavaRDD<double[]> vectors) {
    return SparkSum.runRanks(
            vectors,
            (world, partition) -> {
              double[] vector = partition.next();
              double[] sum = new double[world.rank() == 0 ? vector.length : 0];
              world.reduce(Buffer.of(vector), Buffer.of(sum), Reduction.SUM, 0).join();
              return sum;
            })
        .getFirst();
  }

  private static double sumInTasks(JavaRDD<double[]> vectors, int sums) {
    return SparkSum.runRanks(
            vectors,
            (world, partition) -> {
              double[] vector = partition.next();
              double[] sum = new double[vector.length];
              for (int i = 0; i < sums; i++) {
                world.allreduce(Buffer.of(vector), Buffer.of(sum), Reduction.SUM).join();
              }
              return last(sum);
            })
        .getFirst();
  }

  private static double last(double[] vector) {
    return vector[vector.length - 1];
  }

  private static void print(Map<Way, List<Double>> seconds) {
    System.out.printf("%-42s %9s %7s %7s %8s%n", "", "median, s", "least", "most", "quicker");
    double spark = 0;
    for (Map.Entry<Way, List<Double>> way : seconds.entrySet()) {
      List<Double> times = way.getValue().stream().skip(WARM_UPS).sorted().toList();
      double median = times.get(RUNS / 2);
      spark = spark == 0 ? median : spark;
      System.out.printf(
          "%-42s %9.3f %7.3f %7.3f %7.1fx%n", way.getKey().name, median, times.getFirst(), times.getLast(), spark / median);
    }
  }
}
