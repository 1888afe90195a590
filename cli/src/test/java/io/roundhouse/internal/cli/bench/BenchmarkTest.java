package io.roundhouse.internal.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BenchmarkTest {
  @Test
  void everyRankGetsTheSameValueOfEveryTest() {
    List<List<Double>> values =
        LocalCluster.of(3)
            .call(
                world -> {
                  Stopwatch watch = new Stopwatch(world, Duration.ofMillis(2));
                  return Arrays.stream(Benchmark.values())
                      .map(benchmark -> benchmark.measure(world, watch, 20_000))
                      .toList();
                });

    assertThat(values).containsOnly(values.getFirst());
    assertThat(values.getFirst()).allMatch(Double::isFinite);
  }

  @Test
  void dataThatDidNotArriveIsNoticed() {
    LocalCluster.of(2)
        .run(
            world -> {
              for (Exchange exchange :
                  List.of(Pair.bothWays(world, 64), Collective.allreduce(world, 8))) {
                exchange.run();
                exchange.check();
                exchange.wipe();
                assertThatThrownBy(exchange::check).isInstanceOf(WrongDataException.class);
              }
            });
  }

  @Test
  void refusesSizesThatItCannotMeasure() {
    assertThatThrownBy(() -> Benchmark.ALLREDUCE.sizes(new long[] {12}, RuntimeException::new))
        .hasMessageContaining("multiples of 8, not 12");
    assertThatThrownBy(() -> Benchmark.LATENCY.sizes(new long[] {1L << 40}, RuntimeException::new))
        .hasMessageContaining("from 0 to 1073741824");
  }
}
