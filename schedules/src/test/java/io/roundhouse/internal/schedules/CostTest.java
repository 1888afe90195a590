package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The simulated times equal the closed forms in docs/collectives.md. */
class CostTest {
  private static final NetworkModel LATENCY_ONLY = new NetworkModel(1, 0, Double.POSITIVE_INFINITY);
  private static final NetworkModel BANDWIDTH_ONLY = new NetworkModel(0, 0, 1);

  @ParameterizedTest
  @CsvSource({
    "BARRIER, dissemination, 17, 0, 5, 0",
    "BROADCAST, tree, 16, 1024, 2, 6144",
    "BROADCAST, tree, 16, 65536, 4, 262144",
    "BROADCAST, scatter-allgather, 16, 1024, 8, 1920",
    "BROADCAST, chain, 2, 1048576, 1, 1048576",
    "ALLREDUCE, tree, 16, 65536, 8, 524288",
    "ALLREDUCE, recursive-doubling, 16, 1024, 4, 4096",
    "ALLREDUCE, reduce-scatter-allgather, 16, 1024, 8, 1920",
    "ALLREDUCE, ring, 16, 1024, 30, 1920",
    "REDUCE, tree, 16, 1024, 4, 4096",
    "REDUCE, recursive-doubling, 16, 1024, 4, 4096",
    "REDUCE, reduce-scatter-gather, 16, 1024, 8, 1920",
    "REDUCE, ring, 16, 1024, 16, 1920",
    "GATHER, linear, 16, 64, 1, 960",
    "GATHER, tree, 16, 64, 4, 960",
    "SCATTER, linear, 16, 64, 1, 960",
    "SCATTER, tree, 16, 64, 4, 960",
    "ALLGATHER, recursive-doubling, 16, 64, 4, 960",
    "ALLGATHER, bruck, 13, 64, 4, 768",
    "ALLGATHER, ring, 16, 64, 15, 960",
    "ALLTOALL, bruck, 16, 64, 4, 2048",
    "ALLTOALL, pairwise, 16, 64, 15, 960",
    "REDUCE_SCATTER_BLOCK, recursive-halving, 16, 64, 4, 960",
    "REDUCE_SCATTER_BLOCK, ring, 16, 64, 15, 960",
    "REDUCE_SCATTER_BLOCK, pairwise, 16, 64, 15, 960",
    "SCAN, recursive-doubling, 16, 64, 4, 256",
    "SCAN, chain, 16, 64, 15, 960",
    "EXCLUSIVE_SCAN, recursive-doubling, 17, 64, 5, 320"
  })
  void takesTheDocumentedHopsAndBytes(
      Operation operation, String algorithm, int size, long bytes, double hops, double pathBytes) {
    boolean inPlace = operation == Operation.BARRIER || operation == Operation.BROADCAST;
    List<Shape> shapes =
        Collections.nCopies(size, new Shape(operation, 0, bytes, 1, inPlace, true));
    List<Schedule> schedules = Plans.all(Plans.forcing(operation, algorithm), shapes);
    assertThat(Simulator.run(shapes, schedules, LATENCY_ONLY)).isEqualTo(hops);
    assertThat(Simulator.run(shapes, schedules, BANDWIDTH_ONLY)).isEqualTo(pathBytes);
  }

  @ParameterizedTest
  @CsvSource({"3, 4", "6, 8", "18, 16"})
  void theChainOverlapsItsHops(int size, int segments) {
    int bytes = 1 << 20;
    List<Shape> shapes = Collections.nCopies(size, Shape.broadcast(1, bytes, 1));
    List<Schedule> schedules = Plans.all(Plans.forcing(Operation.BROADCAST, "chain"), shapes);
    assertThat(Simulator.run(shapes, schedules, BANDWIDTH_ONLY))
        .isEqualTo((segments + size - 2.0) * bytes / segments);
  }
}
