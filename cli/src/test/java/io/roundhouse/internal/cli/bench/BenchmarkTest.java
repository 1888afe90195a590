package io.roundhouse.internal.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.schedules.Operation;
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
                  Stopwatch watch = new Stopwatch(Duration.ofMillis(1));
                  try (Roundhouse job = NestedJob.start(world, ConfigFactory.empty());
                      Subject heap = new Subject(job, Subject.Buffers.HEAP);
                      Subject allocated = new Subject(job, Subject.Buffers.ALLOCATED)) {
                    return Benchmark.all().stream()
                        .map(
                            test ->
                                test.measure(
                                    test.isPairwise() ? List.of(heap, allocated) : List.of(heap),
                                    watch,
                                    20_000))
                        .flatMap(each -> Arrays.stream(each).boxed())
                        .toList();
                  }
                });

    assertThat(values).containsOnly(values.getFirst());
    assertThat(values.getFirst()).allMatch(Double::isFinite);
  }

  @Test
  void dataThatDidNotArriveIsNoticed() {
    LocalCluster.of(2)
        .run(
            world -> {
              try (Roundhouse job = NestedJob.start(world, ConfigFactory.empty())) {
                for (Workload exchange :
                    List.of(
                        Pair.bothWays(new Subject(job, Subject.Buffers.HEAP), 64),
                        new Workloads(world, 8).of(Operation.ALLREDUCE))) {
                  exchange.run();
                  exchange.check();
                  exchange.wipe();
                  assertThatThrownBy(exchange::check).isInstanceOf(WrongDataException.class);
                }
              }
            });
  }
}
