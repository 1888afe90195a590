package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Errors speak of ranks and calls as the program knows them. */
class ErrorTextsTest {
  @Test
  void aFailedRankHasItsNumberInTheCommunicator() {
    Clusters.of(3)
        .run(
            world -> {
              Communicator team = world.split(0, -world.rank()).join();
              world.barrier().handle((_, _) -> 0).join();
              if (world.rank() != 0) {
                for (Request<?> request : List.of(team.receive(2, 0), team.barrier())) {
                  assertThatThrownBy(request::join)
                      .hasMessageContaining("failed: rank 2 (world rank 0) has closed");
                }
                team.agree(0).join();
              }
            });
  }

  @Test
  void halosAndGridsAreDescribedByTheirArguments() {
    Clusters.of(2)
        .run(
            world -> {
              boolean first = world.rank() == 0;
              CartesianCommunicator grid = world.cartesian(new int[2], new boolean[2]).join();
              CartesianCommunicator other = world.cartesian(new int[2], new boolean[2]).join();
              HaloPlan halo =
                  grid.halo(
                      new int[] {4, 4},
                      new int[] {1, 2},
                      first ? HaloPlan.Stencil.STAR : HaloPlan.Stencil.BOX);
              assertThatThrownBy(halo.exchange(Buffer.of(new double[48]))::join)
                  .hasMessageContainingAll(
                      "halo(STAR, ghost widths [1, 2])", "halo(BOX, ghost widths [1, 2])");
              assertThatThrownBy(other.subgrid(new boolean[] {first, true})::join)
                  .hasMessageContainingAll("subgrid([true, true])", "subgrid([false, true])");
              assertThatThrownBy(world.cartesian(new int[2], new boolean[] {first, false})::join)
                  .hasMessageContainingAll(
                      "cartesian([2, 1], periodic [true, false])",
                      "cartesian([2, 1], periodic [false, false])");
            });
  }

  @Test
  void aReceiveThatMeetsABroadcastSaysSo() {
    Clusters.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new int[3]);
              if (world.rank() == 0) {
                world.broadcast(data, 0).join();
              } else {
                for (int i = 0; i < 2; i++) {
                  assertThatThrownBy(world.receive(data, 0, 0)::join)
                      .hasMessageContaining(
                          "Rank 0 has called broadcast(3 INT, root 0), which rank 1 must call too");
                }
              }
            });
  }

  @Test
  void soDoesABroadcastThatMeetsASend() {
    Clusters.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new int[3]);
              if (world.rank() == 0) {
                world.send(data, 1, 4).join();
              } else {
                assertThatThrownBy(world.broadcast(data, 0)::join)
                    .hasMessageContaining(
                        "3 INT from rank 0 with tag 4, which no collective can receive");
              }
            });
  }

  @Test
  void aCollectiveOnACommunicatorThatItsReceiverHasClosedCountsAsRevoked() {
    Clusters.of(2)
        .run(
            world -> {
              Communicator side = world.duplicate().join();
              if (world.rank() == 1) {
                side.close();
              }
              world.barrier().join();
              if (world.rank() == 0) {
                assertThatThrownBy(side.broadcast(Buffer.of(new int[100_000]), 0)::join)
                    .isInstanceOf(RevokedException.class)
                    .hasMessageContaining("has closed the communicator");
              }
              world.barrier().join();
            });
  }
}
