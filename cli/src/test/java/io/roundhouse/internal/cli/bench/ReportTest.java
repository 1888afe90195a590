package io.roundhouse.internal.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Stopwatch watch = new Stopwatch(Duration.ofMillis(5));

  @Test
  void allocationCountsWhatAnIterationAllocates() {
    int bytes = 4 << 20;
    AtomicReference<byte[]> kept = new AtomicReference<>();

    List<Double> allocated =
        LocalCluster.of(1)
            .call(world -> watch.allocatedBytes(new Trial(world, () -> kept.set(new byte[bytes]))));

    assertThat(allocated.getFirst()).isBetween(1.0 * bytes, 1.5 * bytes);
  }

  @Test
  void everyRankGetsTheTailOfTheSlowest() {
    List<Double> micros =
        LocalCluster.of(2)
            .call(
                world -> {
                  Workload exchange = world.rank() == 1 ? new EveryFifthWaits() : () -> {};
                  return Tail.p99Micros(List.of(new Trial(world, exchange)), watch)[0];
                });

    assertThat(micros).containsOnly(micros.getFirst());
    assertThat(micros.getFirst()).isGreaterThanOrEqualTo(EveryFifthWaits.MICROS);
  }

  @Test
  void theRateCountsTheMessagesOfTheBandwidthTest() {
    assertThat(Benchmark.Pairwise.RATE.value(4, 1000)).isEqualTo(4e6);
    assertThat(Benchmark.Pairwise.BANDWIDTH.value(4, 1000)).isEqualTo(4e3);
  }

  private static final class EveryFifthWaits implements Workload {
    static final long MICROS = 2000;

    private int iteration;

    @Override
    public void run() {
      long end = System.nanoTime() + (iteration++ % 5 == 0 ? MICROS * 1000 : 0);
      while (System.nanoTime() < end) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
    }
  }
}
