package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  private static final int LARGE = 300_000;

  @Test
  void plainJavaIsAJobOfOneRankAndAClosedOneRefusesWork() {
    Communicator world;
    Request<Status> unmatched;
    try (Roundhouse job = Roundhouse.start();
        RegisteredBuffer memory = job.allocate(ElementType.LONG, 3)) {
      world = job.world();
      assertThat(world.size()).isEqualTo(1);
      assertThat(job.rails()).isEmpty();
      world.allreduce(Buffer.of(new long[] {4, 5, 6}), memory, Reduction.SUM).join();
      assertThat(memory.segment().toArray(ValueLayout.JAVA_LONG)).containsExactly(4, 5, 6);
      unmatched = world.receive(Buffer.empty(), 0, 0);
    }
    assertThatThrownBy(unmatched::join).hasMessageContaining("closed");
    assertThatIllegalStateException().isThrownBy(world::barrier).withMessageContaining("closed");
  }

  @Test
  void closeFinishesPendingSendsAndCollectives() {
    Clusters.of(2)
        .run(
            world -> {
              int[] data = pattern(LARGE, world.rank());
              if (world.rank() == 0) {
                var _ = world.broadcast(Buffer.of(data), 0);
                var _ = world.send(Buffer.of(data), 1, 0);
                var _ = world.send(Buffer.of(data).slice(0, 3), 1, 1);
                return;
              }
              world.broadcast(Buffer.of(data), 0).join();
              // This fails once rank 0 is closing, and its sends are then still to be received.
              assertThatThrownBy(world.receive(Buffer.empty(), 0, 2)::join)
                  .isInstanceOfSatisfying(
                      RankFailedException.class, failure -> assertThat(failure.rank()).isZero())
                  .hasMessageContaining("rank 0 has closed");
              int[] into = new int[LARGE];
              assertThat(world.receive(Buffer.of(into), 0, 1).join().count()).isEqualTo(3);
              world.receive(Buffer.of(into), 0, 0).join();
              assertThat(into).isEqualTo(data).isEqualTo(pattern(LARGE, 0));
            });
  }

  @Test
  void sendsThatNobodyReceivesFailRatherThanHoldUpClose() {
    List<Request<Void>> sends =
        Clusters.of(2).call(world -> world.send(Buffer.of(new int[LARGE]), 1 - world.rank(), 0));
    for (Request<Void> send : sends) {
      assertThatThrownBy(send::join).isInstanceOf(RankFailedException.class);
    }
  }

  @Test
  void aCollectiveFailsEverywhereWhenARankLeavesWithoutIt() {
    Clusters.of(5)
        .run(
            world -> {
              if (world.rank() != 3) {
                Request<Void> large = world.allreduce(Buffer.of(new int[4 * LARGE]), Reduction.SUM);
                assertThatThrownBy(large::join).isInstanceOf(RankFailedException.class);
                assertThatThrownBy(world.barrier()::join).isInstanceOf(RankFailedException.class);
              }
            });
  }

  @Test
  void aClusterThrowsTheFirstFailureAndStopsTheOtherRanks() {
    assertThatThrownBy(
            () ->
                Clusters.of(3)
                    .run(
                        world -> {
                          assertThat(world.rank()).as("the unlucky rank").isNotEqualTo(1);
                          world.receive(Buffer.empty(), Communicator.ANY_SOURCE, 0).join();
                        }))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("the unlucky rank");
  }

  @Test
  void aClusterThatHangsTimesOut() {
    assertThatThrownBy(
            () ->
                Clusters.of(2)
                    .withTimeout(Duration.ofMillis(300))
                    .run(world -> world.receive(Buffer.empty(), 1 - world.rank(), 0).join()))
        .hasMessageContaining("[rank-0, rank-1] did not finish");
  }

  @Test
  void impossibleSettingsNameTheCause() {
    assertThatThrownBy(() -> start("transports = verbs, rails.include = [no_such_adapter]"))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageMatching(".*\\[verbs], but there is no usable rail\\. \\S+: .+");
    assertThatThrownBy(() -> start("progress.lend-thread = off"))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("lend-threads");
    assertThatThrownBy(() -> start("collectives.allreduce.algorithm = magic"))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("magic", "ring");
  }

  private static void start(String settings) {
    Roundhouse.start(ConfigFactory.parseString("roundhouse {" + settings + "}")).close();
  }
}
