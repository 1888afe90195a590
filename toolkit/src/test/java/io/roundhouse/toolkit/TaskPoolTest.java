package io.roundhouse.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.CancelledException;
import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import io.roundhouse.TimedOutException;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskPoolTest {
  private static final Codec<Integer> INTS =
      Codec.of(
          n -> ByteBuffer.allocate(4).putInt(n).array(), bytes -> ByteBuffer.wrap(bytes).getInt());

  private interface Script {
    void run(TaskPool<Integer, Integer> pool) throws Exception;
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "4, 1", "3, 3"})
  void everyTaskRunsOnceAndAMapKeepsTheOrder(int ranks, int threads) {
    AtomicInteger runs = new AtomicInteger();
    LocalCluster.of(ranks)
        .run(
            world -> {
              Request<Integer> unjoined = null;
              try (var pool =
                  TaskPool.open(
                      world, INTS, INTS, n -> runs.incrementAndGet() > 0 ? -n : n, threads)) {
                if (world.rank() == 0) {
                  assertThat(pool.map(List.of()).join()).isEmpty();
                  assertThat(pool.map(upTo(50_000)).join())
                      .isEqualTo(upTo(50_000).stream().map(n -> -n).toList());
                  unjoined = pool.submit(7);
                } else {
                  assertThatIllegalStateException().isThrownBy(() -> pool.submit(1).join());
                }
              }
              assertThat(runs).hasValue(50_001);
              assertThat(unjoined == null || unjoined.isDone()).isTrue();
            });
  }

  /** They can end only if all run at once, though a batch of short tasks has held several. */
  @Test
  void longTasksAmongShortOnesSpreadOverAllRanks() {
    CountDownLatch together = new CountDownLatch(4);
    run(
        4,
        n -> {
          if (n >= 20_000 && n < 20_004) {
            together.countDown();
            together.await();
          }
          return n;
        },
        pool -> assertThat(pool.map(upTo(40_000)).join()).isEqualTo(upTo(40_000)));
  }

  @Test
  void aTaskFailsAlone() {
    Codec<Integer> picky =
        Codec.of(
            n -> INTS.encode(n == 13 ? n / (n - 13) : n),
            bytes -> INTS.decode(bytes) == 14 ? Integer.valueOf("x") : INTS.decode(bytes));
    AtomicInteger runs = new AtomicInteger();
    TaskPool.Work<Integer, Integer> work =
        n -> {
          runs.incrementAndGet();
          Thread.currentThread().interrupt();
          return switch (n) {
            case 1, 5 -> throw new IOException("no file " + n);
            case 2 -> null;
            case 3 -> 14;
            default -> n;
          };
        };
    LocalCluster.of(2)
        .run(
            world -> {
              try (var pool = TaskPool.open(world, picky, picky, work)) {
                if (world.rank() == 0) {
                  assertThatThrownBy(pool.map(upTo(8))::join)
                      .isInstanceOf(TaskFailedException.class)
                      .hasMessageMatching(
                          "Task 1 of 8 failed on rank .: java.io.IOException: no file 1")
                      .cause()
                      .hasMessageContaining("TaskPoolTest.java");
                  assertThat(runs).hasValue(8);
                  assertThatThrownBy(pool.submit(2)::join).hasMessageContaining("returned null");
                  assertThatThrownBy(pool.submit(3)::join)
                      .hasMessageContaining("cannot be decoded");
                  assertThatThrownBy(pool.submit(13)::join)
                      .hasMessageContaining("cannot be encoded");
                  assertThatThrownBy(pool.submit(14)::join)
                      .hasMessageContaining("NumberFormatException");
                  assertThat(pool.submit(4).join()).isEqualTo(4);
                }
              }
            });
  }

  @ParameterizedTest
  @CsvSource({"0", "5000"})
  void cancelWithdrawsOnlyWhatHasNotBegun(int shortTasksBefore) {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    Set<Integer> ran = ConcurrentHashMap.newKeySet();
    run(
        1,
        n -> {
          ran.add(Math.min(0, n));
          if (n == -1) {
            begun.countDown();
            released.await();
          }
          return n;
        },
        pool -> {
          pool.map(upTo(shortTasksBefore)).join();
          Request<List<Integer>> first = pool.map(List.of(-1, -2, -3));
          Request<Integer> second = pool.submit(-4);
          begun.await();
          first.cancel();
          second.cancel();
          assertThatThrownBy(second::join).isInstanceOf(CancelledException.class);
          assertThatThrownBy(pool.submit(-5).orTimeout(Duration.ofMillis(300))::join)
              .isInstanceOf(TimedOutException.class);
          assertThat(first.isDone()).isFalse();
          released.countDown();
          assertThat(pool.submit(-6).join()).isEqualTo(-6);
        });
    assertThat(ran).contains(-1, -6).doesNotContain(-4, -5);
  }

  @Test
  void aTaskThatKillsItsWorkersFailsAfterTwoAndTheOthersEnd() {
    List<Integer> survivors =
        LocalCluster.of(5)
            .call(
                world -> {
                  try (var pool = TaskPool.open(world, INTS, INTS, n -> crashIf(n < 0, n))) {
                    if (world.rank() == 0) {
                      Request<Integer> poison = pool.submit(-1);
                      assertThat(pool.map(upTo(3000)).join()).isEqualTo(upTo(3000));
                      assertThatThrownBy(poison::join)
                          .isInstanceOf(TaskFailedException.class)
                          .hasMessageContaining("when they died");
                    }
                  }
                  return world.rank();
                });
    assertThat(survivors).hasSize(3).startsWith(0).doesNotContain(1);
  }

  @Test
  void randomCrashesLoseNoResult() {
    IntStream.range(0, 4).forEach(seed -> crashAtRandom(seed, "in-process"));
  }

  @Tag("large")
  @ParameterizedTest
  @CsvSource({"in-process", "shm", "tcp"})
  void norDoManyMore(String transport) {
    IntStream.range(100, 130).forEach(seed -> crashAtRandom(seed, transport));
  }

  @Test
  void whenRankZeroDiesTheWorkersCloseThrows() {
    List<Boolean> survivors =
        LocalCluster.of(3)
            .call(
                world -> {
                  var pool = TaskPool.open(world, INTS, INTS, n -> n);
                  world.barrier().handle((_, _) -> true).join();
                  crashIf(world.rank() == 0, 0);
                  assertThatThrownBy(pool::close).isInstanceOf(RoundhouseException.class);
                  return true;
                });
    assertThat(survivors).hasSize(2);
    assertThatIllegalStateException().isThrownBy(LocalCluster::crash);
  }

  @Test
  void neitherALongTaskNorALargeOneMeetsTheJobsLimits() {
    Codec<byte[]> bytes = Codec.of(value -> value, value -> value);
    LocalCluster.of(2)
        .withConfig(
            ConfigFactory.parseString(
                "roundhouse { timeouts.operation = 1s, limits.allocated-message = 1MiB }"))
        .run(
            world -> {
              TaskPool.Work<byte[], byte[]> slow =
                  task -> {
                    Thread.sleep(3200);
                    return task;
                  };
              try (var pool = TaskPool.open(world, bytes, bytes, slow)) {
                if (world.rank() == 0) {
                  assertThat(pool.submit(new byte[3 << 20]).join()).hasSize(3 << 20);
                }
              }
            });
  }

  @Test
  void progressGivesTheTimeLeft() {
    assertThat(Progress.describe(1000, 4000, Duration.ofSeconds(1221).toNanos()))
        .isEqualTo("1,000 of 4,000 tasks have ended, and about 1:01:03 is left");
  }

  /** Each worker dies in its nth task, whichever that is. */
  private static void crashAtRandom(int seed, String transport) {
    LocalCluster.of(5)
        .withConfig(ConfigFactory.parseString("roundhouse.transports = " + transport))
        .run(
            world -> {
              Random random = new Random(31L * seed + world.rank());
              AtomicInteger left =
                  new AtomicInteger(
                      world.rank() == 0 ? -1 : random.nextInt(1, 1 << random.nextInt(1, 12)));
              try (var pool =
                  TaskPool.open(
                      world,
                      INTS,
                      INTS,
                      n -> crashIf(left.decrementAndGet() == 0, n),
                      1 + seed % 2)) {
                if (world.rank() == 0) {
                  checkEachOnce(pool);
                }
              }
            });
  }

  private static void checkEachOnce(TaskPool<Integer, Integer> pool) {
    List<Request<Integer>> requests = new ArrayList<>();
    upTo(5000).forEach(n -> requests.add(pool.submit(n)));
    int failed = 0;
    for (int n = 0; n < requests.size(); n++) {
      try {
        assertThat(requests.get(n).join()).isEqualTo(n);
      } catch (TaskFailedException e) {
        assertThat(e).hasMessageContaining("when they died");
        failed++;
      }
    }
    assertThat(failed).isLessThanOrEqualTo(6);
  }

  private static int crashIf(boolean dies, int result) {
    if (dies) {
      LocalCluster.crash();
    }
    return result;
  }

  private static void run(int ranks, TaskPool.Work<Integer, Integer> work, Script script) {
    LocalCluster.of(ranks).run(world -> run(world, work, script));
  }

  private static void run(Communicator world, TaskPool.Work<Integer, Integer> work, Script script)
      throws Exception {
    try (var pool = TaskPool.open(world, INTS, INTS, work)) {
      if (world.rank() == 0) {
        script.run(pool);
      }
    }
  }

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
