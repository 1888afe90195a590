package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.CollectivesTest.sumOfPatterns;
import static io.roundhouse.Wiretap.Sign.SMALL_COLLECTIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteMemoryTest {
  private final Forced forced = new Forced(Protocol.REMOTE_MEMORY);

  @Tag("host")
  @Test
  void thousandsOfCommunicatorsShareARingInAnyOrder() throws Exception {
    int count = 2000;
    forced.run(
        2,
        world -> {
          List<Communicator> all =
              Stream.generate(world::duplicate).limit(count).toList().stream()
                  .map(Request::join)
                  .toList();
          int[][] sums = new int[count][];
          List<Request<Void>> requests = new ArrayList<>();
          for (int turn = 0; turn < count; turn++) {
            int i = world.rank() == 0 ? turn : count - 1 - turn;
            sums[i] = pattern(1 + i % 200, world.rank());
            requests.add(all.get(i).allreduce(Buffer.of(sums[i]), Reduction.SUM));
            requests.add(all.get(i).barrier());
          }
          Request.all(requests).join();
          for (int[] sum : sums) {
            assertThat(sum).isEqualTo(sumOfPatterns(sum.length, 2));
          }
        });
    assertThat(forced.count(SMALL_COLLECTIVE)).isGreaterThanOrEqualTo(2L * count);
  }

  /** The broadcasts fill the ring many times over before their receiver asks for one. */
  @Test
  void aRootMayRunFarAheadOfARankThatWaitsForAMessage() throws Exception {
    int broadcasts = 100;
    forced.run(
        2,
        world -> {
          world.barrier().join();
          if (world.rank() == 1) {
            world.receive(Buffer.empty(), 0, 0).join();
          }
          for (int i = 0; i < broadcasts; i++) {
            int[] data = pattern(1000, i + world.rank());
            world.broadcast(Buffer.of(data), 0).join();
            assertThat(data).isEqualTo(pattern(1000, i));
          }
          if (world.rank() == 0) {
            world.send(Buffer.empty(), 1, 0).join();
          }
        });
    assertThat(forced.count(SMALL_COLLECTIVE)).isGreaterThanOrEqualTo(broadcasts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"messages.unexpected-payload = 16KiB", "remote-memory.degree = 1"})
  void aBurstOfCollectivesEndsRight(String settings) throws Exception {
    forced.run(
        3,
        settings,
        world -> {
          List<int[]> data = new ArrayList<>();
          List<Request<Void>> requests = new ArrayList<>();
          for (int i = 0; i < 60; i++) {
            data.add(pattern(17 * i, world.rank()));
            Buffer buffer = Buffer.of(data.getLast());
            requests.add(
                i % 4 == 0 ? world.allreduce(buffer, Reduction.SUM) : world.broadcast(buffer, 2));
          }
          Request.all(requests).join();
          for (int i = 0; i < data.size(); i++) {
            assertThat(data.get(i))
                .isEqualTo(i % 4 == 0 ? sumOfPatterns(17 * i, 3) : pattern(17 * i, 2));
          }
        });
    forced.assertSeen(SMALL_COLLECTIVE);
  }

  @Test
  void theFramesOfARankThatHasClosedCanStillBeRead() throws Exception {
    forced.run(
        2,
        world -> {
          world.barrier().join();
          if (world.rank() == 1) {
            assertThatThrownBy(world.receive(Buffer.empty(), 0, 0)::join)
                .hasMessageContaining("rank 0 has closed");
          }
          for (int i = 0; i < 20; i++) {
            int[] data = pattern(1000, i + world.rank());
            world.broadcast(Buffer.of(data), 0).join();
            assertThat(data).isEqualTo(pattern(1000, i));
          }
          if (world.rank() == 1) {
            assertThatThrownBy(world.barrier()::join).isInstanceOf(RankFailedException.class);
          }
        });
    forced.assertItRanAlone();
  }

  @Test
  void aMismatchAmongUnreadFramesSparesOtherCommunicators() throws Exception {
    forced.run(
        2,
        world -> {
          Communicator doomed = world.duplicate().join();
          int[] data = pattern(100, world.rank());
          Request<Void> broadcast = world.rank() == 0 ? world.broadcast(Buffer.of(data), 0) : null;
          Reduction op = world.rank() == 0 ? Reduction.SUM : Reduction.MAX;
          assertThatThrownBy(doomed.allreduce(1, op)::join)
              .isInstanceOf(CollectiveMismatchException.class)
              .hasMessageContainingAll("SUM", "MAX");
          (broadcast != null ? broadcast : world.broadcast(Buffer.of(data), 0)).join();
          assertThat(data).isEqualTo(pattern(100, 0));
          assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
        });
    forced.assertSeen(SMALL_COLLECTIVE);
  }
}
