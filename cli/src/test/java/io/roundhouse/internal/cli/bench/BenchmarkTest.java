package io.roundhouse.internal.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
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
                  return Benchmark.all().stream()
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
                  List.of(
                      Pair.bothWays(world, 64), new Workloads(world, 8).of(Operation.ALLREDUCE))) {
                exchange.run();
                exchange.check();
                exchange.wipe();
                assertThatThrownBy(exchange::check).isInstanceOf(WrongDataException.class);
              }
            });
  }

  @Test
  void refusesSizesThatItCannotMeasure() {
    assertThatThrownBy(
            () ->
                new Benchmark.Timed(Operation.ALLREDUCE)
                    .sizes(new long[] {12}, RuntimeException::new))
        .hasMessageContaining("multiples of 8, not 12");
    assertThatThrownBy(
            () -> Benchmark.Pairwise.LATENCY.sizes(new long[] {1L << 40}, RuntimeException::new))
        .hasMessageContaining("from 0 to 1073741824");
  }
}
