package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.operation.Probe;
import io.roundhouse.internal.wire.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  /** Drops all links without a word, as a killed process does. The caller then returns. */
  static void die(Communicator world) {
    world.members.job.fail(Fault.of(Fault.Kind.OTHER, "the test killed it"));
  }

  @Test
  void oneRanksRevokeEndsWhatAllWaitForButNotAgreement() {
    Clusters.of(4)
        .run(
            world -> {
              Communicator team = world.duplicate().join();
              Request<?> waiting =
                  world.rank() % 2 == 0 ? team.barrier() : team.receive(Buffer.empty(), 0, 0);
              world.barrier().join();
              if (world.rank() == 3) {
                team.revoke();
              }
              assertThatThrownBy(waiting::join)
                  .isInstanceOf(RevokedException.class)
                  .hasMessageContaining("rank 3 has revoked");
              assertThatThrownBy(team.send(Buffer.empty(), 0, 0)::join)
                  .isInstanceOf(RevokedException.class);
              assertThat(team.agree(~(1 << world.rank())).join()).isEqualTo(~0b1111);
              assertThat(team.shrink().join().allreduce(1, Reduction.SUM).join()).isEqualTo(4);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aMessageThatHasMatchedArrivesDespiteARevoke(String transport) {
    Clusters.of(2, Clusters.TINY + "transports = " + transport)
        .run(
            world -> {
              Communicator team = world.duplicate().join();
              int[] data = Clusters.pattern(1 << 20, 1);
              int[] into = new int[data.length];
              Request<?> transfer =
                  world.rank() == 0
                      ? team.send(Buffer.of(data), 1, 0)
                      : team.receive(Buffer.of(into), 0, 0);
              world.barrier().join();
              if (world.rank() == 0) {
                team.revoke();
              }
              transfer.join();
              assertThat(world.rank() == 0 || Arrays.equals(into, data)).isTrue();
            });
  }

  @Test
  void aRevokeEndsALargeSendThatNobodyReceives() {
    Clusters.of(2)
        .run(
            world -> {
              Communicator team = world.duplicate().join();
              Request<Void> sent = team.send(Buffer.of(new int[100_000]), 1 - world.rank(), 0);
              if (world.rank() == 0) {
                team.revoke();
              }
              assertThatThrownBy(sent::join).isInstanceOf(RevokedException.class);
              world.barrier().join();
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aRankWithAnInternalFaultHasFailedThoughItStaysOpen(String transport) {
    CountDownLatch noticed = new CountDownLatch(1);
    Clusters.of(2, "transports = " + transport)
        .run(
            world -> {
              if (world.rank() == 0) {
                Request<Void> unreceived = world.send(Buffer.of(new int[1_000_000]), 1, 0);
                for (Request<?> request : List.of(world.probe(1, 0), unreceived)) {
                  assertThatThrownBy(request::join)
                      .isInstanceOf(RankFailedException.class)
                      .hasMessageContaining("rank 1");
                }
                noticed.countDown();
              } else {
                world.probe(0, 0).join();
                int noSuchRank = 2;
                world.members.job.loop.submit(
                    world.members.job.transfers,
                    new Probe<>(world.members.context, noSuchRank, 0, false, it -> it),
                    0);
                assertThatThrownBy(world.probe(0, 1)::join)
                    .hasMessageContaining("internal fault")
                    .hasCauseInstanceOf(IndexOutOfBoundsException.class);
                assertThat(noticed.await(30, TimeUnit.SECONDS)).isTrue();
              }
            });
  }

  @Test
  void onlyOneAgreementRunsAtATime() {
    Clusters.of(2)
        .run(
            world -> {
              Request<Integer> first = world.rank() == 0 ? world.agree(1) : null;
              if (first != null) {
                assertThatIllegalStateException().isThrownBy(world::shrink);
              }
              world.barrier().join();
              assertThat((first != null ? first : world.agree(3)).join()).isEqualTo(1);
            });
  }

  @Test
  void aWildcardReceiveFailsOnlyOnceNobodyIsLeftToSend() {
    Clusters.of(4, "timeouts.stall-report = 200ms")
        .run(
            world -> {
              if (world.rank() == 1) {
                die(world);
              } else if (world.rank() == 3) {
                assertThatThrownBy(world.probe(1, 0)::join).isInstanceOf(RankFailedException.class);
                assertThatThrownBy(world.probe(2, 0)::join).isInstanceOf(RankFailedException.class);
                var _ = world.send(Buffer.empty(), 0, 0);
              } else if (world.rank() == 0) {
                assertThat(
                        world.receive(Buffer.empty(), Communicator.ANY_SOURCE, 0).join().source())
                    .isEqualTo(3);
                assertThatThrownBy(world.receive(Buffer.empty(), Communicator.ANY_SOURCE, 0)::join)
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("no other rank is left");
              }
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void survivorsAgreeAndShrinkWhileTheLeadersDie(int seed) {
    int ranks = 6;
    List<List<Integer>> histories =
        Clusters.of(ranks, seed % 2 == 0 ? "" : "transports = tcp")
            .call(
                world -> {
                  // The leader and its successor die within a few messages of each other.
                  Random random = new Random(seed);
                  int[] victims = {0, 1, 2 + random.nextInt(ranks - 1)};
                  int fatalRound = 1 + random.nextInt(3);
                  boolean dies = IntStream.of(victims).anyMatch(rank -> rank == world.rank());
                  List<Integer> history = new ArrayList<>();
                  for (int round = 0; round < 6; round++) {
                    Request<Integer> agreed = world.agree(~(1 << world.rank()));
                    if (dies && round == fatalRound) {
                      LockSupport.parkNanos(
                          new Random(seed * 31L + world.rank()).nextLong(1_500_000));
                      die(world);
                      return null;
                    }
                    history.add(agreed.join());
                    assertThat(history.getLast() & 1 << world.rank()).as("its own flag").isZero();
                  }
                  Communicator team = world.shrink().join();
                  history.add(team.allreduce(1 << world.rank(), Reduction.OR).join());
                  assertThat(history.getLast()).isEqualTo(~history.get(5));
                  return history;
                });
    assertThat(histories.stream().filter(Objects::nonNull).distinct()).hasSize(1);
  }

  @Tag("large")
  @Test
  void theyDoSoAtManyMoments() {
    IntStream.range(4, 60).forEach(this::survivorsAgreeAndShrinkWhileTheLeadersDie);
  }
}
