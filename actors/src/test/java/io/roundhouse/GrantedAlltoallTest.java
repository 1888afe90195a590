package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Case.Spec;
import io.roundhouse.FaultyRails.Condition;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.testkit.LocalCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** On rails that count as a network, since ranks on one host take no turns. */
class GrantedAlltoallTest {
  private static final int LONGS_IN_A_CHUNK = 512;

  private static void run(FaultyRails rails, int ranks, LocalCluster.Program program)
      throws Exception {
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, List.of(rails)),
        ranks,
        """
        transports = tcp
        pipeline.port-window = 12KiB
        collectives { alltoall.algorithm = granted, alltoallv.algorithm = granted }
        """,
        program);
  }

  private static Spec alltoall(int chunks) {
    return new Spec(Operation.ALLTOALL, chunks * LONGS_IN_A_CHUNK, 0, false, true);
  }

  @Test
  void isRightWithSkewedCountsAndInPlace() throws Exception {
    run(
        new FaultyRails(2),
        4,
        world -> {
          for (Operation operation : List.of(Operation.ALLTOALL, Operation.ALLTOALLV)) {
            AlgorithmsTest.everyWay(0, 1, 384, 385, 5003).accept(world, operation);
          }
        });
  }

  @Test
  void theOthersExchangeAllTheirBlocksBeforeALateRankComes() throws Exception {
    FaultyRails rails = new FaultyRails(1);
    run(
        rails,
        4,
        world -> {
          while (world.rank() == 1 && rails.chunks(0) < 3 * 2 * 10) {
            Thread.sleep(1);
          }
          Case.run(world, alltoall(10));
        });
    assertThat(rails.chunks(0)).isEqualTo(4 * 3 * 10);
  }

  @Test
  void aRailMayBreakUnderIt() throws Exception {
    FaultyRails rails = new FaultyRails(2);
    run(
        rails,
        3,
        world -> {
          do {
            Case.run(world, alltoall(4));
          } while (world.allreduce(rails.liveLinkEnds(0), Reduction.MIN).join() < 6);
          Case<Request<Void>> call = new Case<>(world, world, alltoall(200));
          while (world.rank() == 0 && rails.chunks(0) + rails.chunks(1) < 100) {
            Thread.sleep(1);
          }
          if (world.rank() == 0) {
            rails.set(0, Condition.BROKEN);
          }
          call.handle.join();
          call.check();
          Case.run(world, alltoall(20));
        });
    assertThat(rails.broken()).as("links that failed over").isPositive();
  }

  @Test
  void aFailedOneGivesItsWindowBack() throws Exception {
    run(
        new FaultyRails(1),
        3,
        world -> {
          Communicator doomed = world.duplicate().join();
          int count = 3 * LONGS_IN_A_CHUNK * (world.rank() == 2 ? 99 : 100);
          assertThatThrownBy(
                  doomed.alltoall(Buffer.of(new long[count]), Buffer.of(new long[count]))::join)
              .isInstanceOf(CollectiveMismatchException.class);
          Case.run(world, alltoall(20));
        });
  }
}
