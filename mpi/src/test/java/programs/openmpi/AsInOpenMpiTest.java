package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;

import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** Where Open MPI goes beyond the standard, or differs from MPJ Express. */
class AsInOpenMpiTest {
  @Test
  void bytesHaveNoSignInThisDialectAlone() {
    Ranks.run(
        2,
        world -> {
          byte[] own = {(byte) (world.getRank() == 0 ? -1 : 1)};
          byte[] most = new byte[1];
          world.allReduce(own, most, 1, MPI.BYTE, MPI.MAX);
          assertThat(most).containsExactly(-1);
          world.Allreduce(own, 0, most, 0, 1, MPI.BYTE, MPI.MAX);
          assertThat(most).containsExactly(1);
        });
  }

  @Test
  void aStrideInBytesLeavesTheExtentAligned() {
    assertThat(Datatype.createHVector(2, 1, 9, MPI.DOUBLE).getExtent()).isEqualTo(3);
  }

  @Test
  void dimensionsAreChosenGreedily() {
    int[] dims = {0, 5, 0};
    CartComm.createDims(5 * 72, dims);
    assertThat(dims).containsExactly(12, 5, 6);
  }

  @Test
  void harmlessSlipsPass() {
    Ranks.run(
        2,
        world -> {
          int peer = 1 - world.getRank();
          assertThat(
                  world
                      .sendRecv(
                          Integer.valueOf(0), 0, MPI.INT, peer, 1, "none", 0, MPI.INT, peer, 1)
                      .getSource())
              .isEqualTo(peer);
          int[] in = new int[3];
          world.scatterv(
              new int[] {5, 6, 7}, new int[] {2, 1}, new int[] {0, 2}, MPI.INT, in, 3, MPI.INT, 0);
          assertThat(in).isEqualTo(peer == 1 ? new int[] {5, 6, 0} : new int[] {7, 0, 0});
          world.scatter(new int[] {8, 9}, 1, MPI.INT, in, 3, MPI.INT, 1);
          assertThat(in).startsWith(8 + world.getRank()).endsWith(0);
        });
  }
}
