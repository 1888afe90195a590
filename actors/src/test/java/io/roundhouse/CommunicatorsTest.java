package io.roundhouse;

import static io.roundhouse.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.Operation;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
  @Test
  void splitOrdersByKeyThenRankAndKeepsMessagesApart() {
    Clusters.of(5)
        .run(
            world -> {
              int rank = world.rank();
              Communicator part = world.split(rank % 2, rank == 4 ? -1 : 7).join();
              int[] members = new int[part.size()];
              part.allgather(Buffer.of(new int[] {rank}), Buffer.of(members)).join();
              assertThat(members).isEqualTo(rank % 2 == 0 ? new int[] {4, 0, 2} : new int[] {1, 3});
              assertThat(members[part.rank()]).isEqualTo(rank);

              Communicator twin = part.duplicate().join();
              int next = (part.rank() + 1) % part.size();
              var _ = part.send(Buffer.of(new int[] {1}), next, 0);
              var _ = twin.send(Buffer.of(new int[] {2}), next, 0);
              int[] got = new int[1];
              Status status = twin.receive(Buffer.of(got), Communicator.ANY_SOURCE, 0).join();
              assertThat(got).containsExactly(2);
              assertThat((status.source() + 1) % part.size()).isEqualTo(part.rank());
              part.receive(Buffer.of(got), status.source(), 0).join();
              assertThat(got).containsExactly(1);
            });
  }

  @Test
  void closeLetsPendingCallsFinishAndRefusesNewOnes() {
    Clusters.of(2)
        .run(
            world -> {
              Communicator copy = world.duplicate().join();
              CollectivePlan plan = copy.persistent().barrier();
              Request<Integer> pending = copy.allreduce(1, Reduction.SUM);
              copy.close();
              assertThat(pending.join()).isEqualTo(2);
              assertThatIllegalStateException().isThrownBy(copy::barrier);
              assertThatIllegalStateException().isThrownBy(plan::start);
              assertThatIllegalStateException().isThrownBy(() -> copy.send(Buffer.empty(), 0, 0));
              assertThatIllegalStateException().isThrownBy(world::close);
            });
  }

  @Test
  void everyOperationCanBePlannedOnceAndStartedOften() {
    Clusters.of(3)
        .run(
            world -> {
              Communicator graph = Case.withGraph(world);
              for (Operation operation : Operation.values()) {
                Spec spec = new Spec(operation, 1500, 1, operation.ordinal() % 2 == 0, true);
                Case<CollectivePlan> planned = new Case<>(graph, graph.persistent(), spec);
                for (int run = 0; run < 3; run++) {
                  planned.reset();
                  planned.handle.start().join();
                  planned.check();
                }
              }
              CollectivePlan barrier = world.persistent().barrier();
              Request<Void> first = world.rank() == 0 ? barrier.start() : null;
              if (first != null) {
                assertThatIllegalStateException().isThrownBy(barrier::start);
              }
              world.barrier().join();
              (first == null ? barrier.start() : first).join();
            });
  }

  @Test
  void dimensionsAreChosenEvenly() {
    assertThat(Grid.of(72, new int[2], new boolean[2]).dimensions()).containsExactly(9, 8);
    assertThat(Grid.of(7, new int[2], new boolean[2]).dimensions()).containsExactly(7, 1);
    assertThat(Grid.of(16, new int[3], new boolean[3]).dimensions()).containsExactly(4, 2, 2);
    assertThat(Grid.of(12, new int[] {0, 3, 0}, new boolean[3]).dimensions())
        .containsExactly(2, 3, 2);
    for (int[] misfit : new int[][] {{4, 0}, {1, 3}, {-1, 0}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Grid.of(6, misfit, new boolean[2]))
          .withMessageContaining("6 ranks do not make a grid");
    }
  }

  @Test
  void aCartesianGridKnowsItsNeighboursAndKeepsOppositeBlocksApart() {
    Clusters.of(6)
        .run(
            world -> {
              CartesianCommunicator grid =
                  world.cartesian(new int[] {0, 0, 1}, new boolean[] {false, true, true}).join();
              int rank = world.rank();
              assertThat(grid.dimensions()).containsExactly(3, 2, 1);
              assertThat(grid.coordinates()).containsExactly(rank / 2, rank % 2, 0);
              assertThat(grid.rankAt(2, -1, 5)).isEqualTo(5);
              assertThat(grid.rankAt(3, 0, 0)).isEqualTo(NO_RANK);
              assertThat(grid.duplicate().join()).isInstanceOf(CartesianCommunicator.class);

              int[] sent = new int[6];
              int[] expected = new int[6];
              for (int block = 0; block < 6; block++) {
                sent[block] = 100 + 10 * rank + block;
                int peer = grid.neighbour(block / 2, block % 2 == 0 ? -1 : 1);
                expected[block] = peer == NO_RANK ? 0 : 100 + 10 * peer + (block ^ 1);
              }
              int[] received = new int[6];
              grid.neighbourAlltoall(Buffer.of(sent), Buffer.of(received)).join();
              assertThat(received).isEqualTo(expected);
            });
  }

  @Test
  void inADirectedGraphARankMaySendOtherLengthsThanItReceives() {
    Clusters.of(3)
        .run(
            world -> {
              int rank = world.rank();
              GraphCommunicator line =
                  world
                      .graph(
                          rank == 0 ? new int[0] : new int[] {rank - 1},
                          rank == 2 ? new int[0] : new int[] {rank + 1})
                      .join();
              Buffer send = Buffer.of(Clusters.pattern(rank == 2 ? 0 : rank + 1, rank));
              int[] gathered = new int[rank];
              int[] exchanged = new int[rank];
              line.neighbourAllgather(send, Buffer.of(gathered)).join();
              line.neighbourAlltoall(send, Buffer.of(exchanged)).join();
              assertThat(gathered).isEqualTo(Clusters.pattern(rank, rank - 1)).isEqualTo(exchanged);
            });
  }

  @Test
  void aGraphWithAOneSidedEdgeFailsAndAPlainCommunicatorHasNoNeighbours() {
    Clusters.of(3)
        .run(
            world -> {
              int[] sources = world.rank() == 1 ? new int[] {0} : new int[0];
              assertThatThrownBy(world.graph(sources, new int[0])::join)
                  .isInstanceOf(CollectiveMismatchException.class)
                  .hasMessageContaining("edge");
              assertThatIllegalStateException()
                  .isThrownBy(() -> world.neighbourAlltoall(Buffer.empty(), Buffer.empty()))
                  .withMessageContaining("cartesian()");
            });
  }

  @Test
  void amongObeysItsParentsRevocation() {
    Clusters.of(3)
        .run(
            world -> {
              Communicator team = world.duplicate().join();
              Request<?> waiting = world.rank() < 2 ? team.among(new int[] {0, 1, 2}, 0) : null;
              world.barrier().join();
              if (world.rank() == 2) {
                team.revoke();
              } else {
                assertThatThrownBy(waiting::join).isInstanceOf(RevokedException.class);
                assertThatThrownBy(team.among(new int[] {0, 1}, 1)::join)
                    .isInstanceOf(RevokedException.class);
              }
              world.barrier().join();
            });
  }

  @Test
  void amongDoesNotWaitBehindUnreceivedMessages() {
    Clusters.of(2, "messages.unexpected-envelopes = 4")
        .run(
            world -> {
              for (int i = 0; i < 20; i++) {
                var _ = world.send(Buffer.empty(), 1 - world.rank(), 0);
              }
              assertThat(world.among(new int[] {1, 0}, 0).join().rank())
                  .isEqualTo(1 - world.rank());
              for (int i = 0; i < 20; i++) {
                world.receive(1 - world.rank(), 0).join();
              }
            });
  }
}
