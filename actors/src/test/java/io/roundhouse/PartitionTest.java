package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

class PartitionTest {
  private static final String SETTINGS =
      "transports = tcp, timeouts { unreachable = 2s, stall-report = 1s }";

  /** Returns the size of the team that each rank goes on in, or 0. */
  private static List<Integer> survive(int ranks, BiConsumer<Split, Communicator> upset)
      throws Exception {
    FaultyRails rails = new FaultyRails(1);
    Split split = new Split(rails);
    CyclicBarrier met = new CyclicBarrier(ranks);
    Integer[] teams = new Integer[ranks];
    Clusters.runScoped(
        split.hooks(rails),
        ranks,
        SETTINGS,
        world -> {
          world.alltoall(Buffer.of(new int[ranks]), Buffer.of(new int[ranks])).join();
          met.await();
          upset.accept(split, world);
          try {
            teams[world.rank()] = world.shrink().join().allreduce(1, Reduction.SUM).join();
          } catch (RankFailedException e) {
            teams[world.rank()] = 0;
          }
        });
    return List.of(teams);
  }

  @Test
  void theMajorityGoesOnAndTheRankThatIsCutOffFails() throws Exception {
    assertThat(survive(3, (split, _) -> split.between(Set.of(0), false))).containsExactly(0, 2, 2);
  }

  @Test
  void ofEqualHalvesTheOneWithTheLowestRankGoesOn() throws Exception {
    assertThat(survive(4, (split, _) -> split.between(Set.of(1, 2), false)))
        .containsExactly(2, 0, 0, 2);
  }

  @Test
  void aRankThatResumesAfterTheOthersHaveFinishedDoesNotGoOnAlone() throws Exception {
    CountDownLatch finished = new CountDownLatch(2);
    assertThat(
            survive(
                3,
                (split, world) -> {
                  split.railsOf(0);
                  Job job = world.members.job;
                  if (world.rank() == 0) {
                    job.loop.execute(
                        () ->
                            Uninterruptibly.await(
                                () -> {
                                  finished.await();
                                  Thread.sleep(500);
                                }));
                  } else {
                    world
                        .receive(Buffer.empty(), Communicator.ANY_SOURCE, 0)
                        .handle(
                            (_, _) -> {
                              finished.countDown();
                              return 0;
                            });
                  }
                }))
        .containsExactly(0, 2, 2);
  }

  @Test
  void aCommunicatorThatSomeMemberCouldNotMakeIsRevoked() throws Exception {
    FaultyRails rails = new FaultyRails(1);
    Split split = new Split(rails);
    CyclicBarrier met = new CyclicBarrier(2);
    Clusters.runScoped(
        split.hooks(rails),
        2,
        "transports = tcp, timeouts { unreachable = 5s, operation = 1s }",
        world -> {
          world.barrier().handle((_, _) -> 0).join();
          met.await();
          split.between(Set.of(0), true);
          met.await();
          Request<Communicator> made = world.duplicate();
          if (world.rank() == 0) {
            assertThatThrownBy(made::join).isInstanceOf(TimedOutException.class);
          } else {
            Throwable thrown;
            do {
              thrown = catchThrowable(made.join().probe(0, 0)::join);
            } while (thrown instanceof TimedOutException);
            assertThat(thrown)
                .isInstanceOf(RevokedException.class)
                .hasMessageContaining("world rank 0 could not make");
          }
          met.await();
          world.members.job.fail(Fault.of(Fault.Kind.OTHER, "the test is over"));
        });
  }

  @Test
  void ranksThatHearNothingDoNotTakeTheMajorityWithThem() throws Exception {
    assertThat(survive(5, (split, _) -> split.between(Set.of(0, 3), true)))
        .containsExactly(0, 3, 3, 0, 3);
  }

  @Test
  void aBrokenPathBetweenTwoRanksCostsOnlyTheHigherOne() throws Exception {
    assertThat(survive(3, (split, _) -> split.path(0, 1))).containsExactly(2, 0, 2);
  }

  @Test
  void linksAreMadeAgainThoughTheFirstControlConnectionsRailIsDead() throws Exception {
    FaultyRails rails = new FaultyRails(2);
    CyclicBarrier met = new CyclicBarrier(2);
    try (ControlRails control = new ControlRails()) {
      Clusters.runScoped(
          new Split(rails).hooks(rails, control::inPlaceOf),
          2,
          "transports = tcp, timeouts.unreachable = 20s",
          world -> {
            world.barrier().join();
            met.await();
            if (world.rank() == 0) {
              rails.set(0, FaultyRails.Condition.SILENT);
              control.kill(0);
              rails.set(1, FaultyRails.Condition.BROKEN);
            }
            met.await();
            Request<Integer> sum = world.allreduce(1, Reduction.SUM);
            while (rails.broken() == 0) {
              assertThat(sum.await(Duration.ofMillis(10)) && rails.broken() == 0).isFalse();
            }
            rails.set(1, FaultyRails.Condition.WORKING);
            assertThat(sum.join()).isEqualTo(2);
          });
    }
  }
}
