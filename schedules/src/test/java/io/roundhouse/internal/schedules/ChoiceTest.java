package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The automatic choice on both sides of the thresholds in docs/collectives.md. */
class ChoiceTest {
  @ParameterizedTest
  @CsvSource({
    "2, 1073741824, tree",
    "8, 12288, tree",
    "8, 12289, scatter-allgather",
    "7, 12289, tree",
    "8, 1572863, scatter-allgather",
    "8, 1572864, chain",
    "3, 262143, tree",
    "3, 262144, chain",
    "130, 1073741824, chain",
    "131, 1073741824, scatter-allgather"
  })
  void choosesABroadcast(int size, long bytes, String expected) {
    assertThat(Plans.AUTO.algorithm(Shape.broadcast(0, bytes, 1), Placement.oneHost(size)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 65536, true, recursive-doubling",
    "2, 65537, true, reduce-scatter-allgather",
    "4, 8192, true, recursive-doubling",
    "4, 8193, true, reduce-scatter-allgather",
    "4, 1073741824, true, reduce-scatter-allgather",
    "3, 196607, true, reduce-scatter-allgather",
    "3, 196608, true, ring",
    "3, 196608, false, reduce-scatter-allgather"
  })
  void choosesAnAllreduce(int size, long bytes, boolean commutative, String expected) {
    var shape = Shape.allreduce(bytes, 1, false, commutative);
    assertThat(Plans.AUTO.algorithm(shape, Placement.oneHost(size))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "REDUCE, 4, 8192, true, tree",
    "REDUCE, 4, 8193, true, reduce-scatter-gather",
    "REDUCE, 2, 1048576, true, tree",
    "REDUCE, 3, 196608, true, ring",
    "REDUCE, 3, 196608, false, reduce-scatter-gather",
    "GATHER, 8, 2048, true, tree",
    "GATHER, 8, 2049, true, linear",
    "SCATTER, 7, 8, true, linear",
    "SCATTER, 8, 8, true, tree",
    "ALLGATHER, 4, 65535, true, recursive-doubling",
    "ALLGATHER, 4, 65536, true, ring",
    "ALLGATHER, 100, 8191, true, bruck",
    "ALLGATHER, 100, 8192, true, ring",
    "ALLTOALL, 8, 256, true, bruck",
    "ALLTOALL, 8, 257, true, windowed",
    "ALLTOALL, 7, 256, true, windowed",
    "ALLTOALL, 8, 32767, true, windowed",
    "ALLTOALL, 8, 32768, true, pairwise",
    "REDUCE_SCATTER_BLOCK, 4, 131072, true, recursive-halving",
    "REDUCE_SCATTER_BLOCK, 4, 131073, true, ring",
    "REDUCE_SCATTER_BLOCK, 4, 131073, false, pairwise",
    "REDUCE_SCATTER_BLOCK, 128, 8192, true, recursive-halving",
    "SCAN, 3, 8, true, chain",
    "SCAN, 8, 8, true, recursive-doubling",
    "SCAN, 8, 1048576, true, chain"
  })
  void choosesOnOneHost(
      Operation operation, int size, long bytes, boolean commutative, String expected) {
    var shape = new Shape(operation, 0, bytes, 1, false, commutative);
    assertThat(Plans.AUTO.algorithm(shape, Placement.oneHost(size))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "BARRIER, 0011, 0, two-level",
    "BARRIER, 0123, 0, dissemination",
    "BARRIER, 0000, 0, dissemination",
    "BROADCAST, 0011, 8, two-level",
    "BROADCAST, 0011, 16777216, chain",
    "BROADCAST, 0101, 16777216, two-level",
    "ALLREDUCE, 0011, 65536, two-level",
    "ALLREDUCE, 0011, 65537, reduce-scatter-allgather",
    "ALLREDUCE, 0101, 16777216, two-level",
    "ALLGATHER, 0011, 8, two-level",
    "ALLGATHER, 0011, 65536, ring",
    "ALLGATHER, 0101, 65536, two-level"
  })
  void choosesTwoLevelsWhereTheyPay(
      Operation operation, String hosts, long bytes, String expected) {
    var shape = new Shape(operation, 0, bytes, 1, true, true);
    assertThat(
            Plans.AUTO.algorithm(
                shape, Plans.placement(4, hosts::charAt).withRemoteMemory(!hosts.equals("0000"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "BROADCAST, 0123, 65535, tree",
    "BROADCAST, 0123, 65536, chain",
    "BROADCAST, 0011, 16777216, two-level",
    "ALLREDUCE, 0011, 16777216, two-level",
    "ALLREDUCE, 001122334455667788, 16777216, ring",
    "ALLGATHER, 0011, 1048576, two-level",
    "REDUCE, 0123, 8192, tree",
    "REDUCE, 0123, 16384, chain",
    "REDUCE, 0011, 8, two-level",
    "GATHER, 0011, 8192, two-level",
    "SCATTER, 0011, 8193, linear",
    "ALLTOALL, 001122, 2048, two-level",
    "ALLTOALL, 001122, 2049, granted",
    "ALLTOALL, 0011, 2049, windowed",
    "REDUCE_SCATTER_BLOCK, 0011, 1024, recursive-halving",
    "REDUCE_SCATTER_BLOCK, 0011, 1025, ring",
    "SCAN, 000111222333, 8, chain",
    "SCAN, 01234567, 8, recursive-doubling"
  })
  void sparesTheWireOnTcp(Operation operation, String hosts, long bytes, String expected) {
    var shape = new Shape(operation, 0, bytes, 1, false, true);
    assertThat(Plans.AUTO.algorithm(shape, Plans.placement(hosts.length(), hosts::charAt)))
        .isEqualTo(expected);
  }

  @Test
  void oneLongBlockDoesNotGoRoundARing() {
    var shape = Shape.allgatherv(Counts.of(0, 1 << 24, 0, 0, 0), 1, false);
    assertThat(Plans.AUTO.algorithm(shape, Placement.oneHost(5))).isEqualTo("bruck");
    assertThat(Plans.AUTO.algorithm(shape, Plans.placement(5, rank -> rank / 2)))
        .isEqualTo("bruck");
  }
}
