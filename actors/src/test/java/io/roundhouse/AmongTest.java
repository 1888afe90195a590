package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AmongTest {
  private static final int[] BOTH = {1, 0};

  @Test
  void equalCallsThatArePendingTogetherMatchInOrder() {
    Clusters.of(2)
        .run(
            world -> {
              List<Request<Communicator>> calls = new ArrayList<>();
              for (int i = 0; i < 20; i++) {
                calls.add(world.among(BOTH, 0));
                if (world.rank() == 0) {
                  calls.getLast().join();
                }
              }
              List<Request<Integer>> sums = new ArrayList<>();
              for (int i = 0; i < 20; i++) {
                int call = world.rank() == 0 ? i : 19 - i;
                sums.add(
                    calls
                        .get(call)
                        .join()
                        .allreduce(call, Reduction.SUM)
                        .thenApply(sum -> sum - 2 * call));
              }
              assertThat(sums.stream().map(Request::join)).containsOnly(0);
            });
  }

  @Test
  void aCallThatTimedOutCanBeRepeated() {
    Clusters.of(2)
        .run(
            world -> {
              if (world.rank() == 1) {
                world.receive(0, 0).join();
              }
              assertThatThrownBy(
                      world
                              .among(BOTH, 0)
                              .orTimeout(Duration.ofMillis(world.rank() == 0 ? 30 : 60_000))
                          ::join)
                  .isInstanceOf(TimedOutException.class);
              if (world.rank() == 0) {
                world.send(Buffer.empty(), 1, 0).join();
              }
              assertThat(world.among(BOTH, 0).join().allreduce(1, Reduction.SUM).join())
                  .isEqualTo(2);
            });
  }

  @Test
  void nothingIsKeptForATag() {
    Clusters.of(1)
        .run(
            world -> {
              long before = 0;
              for (int tag = 0; tag < 60_000; tag++) {
                before = tag == 10_000 ? heapInUse() : before;
                world.among(new int[1], tag).join().close();
              }
              assertThat(heapInUse() - before).isLessThan(1 << 20);
            });
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
