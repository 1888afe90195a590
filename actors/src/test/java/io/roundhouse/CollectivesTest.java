package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@MethodSource("io.roundhouse.Protocol#available")
class CollectivesTest {
  private static final int[] COUNTS = {0, 1, 2, 2048, 2049, 70_001};

  private final Forced forced;

  CollectivesTest(Protocol protocol) {
    forced = new Forced(protocol);
  }

  @Test
  void broadcastAndAllreduceMatchASerialReference() throws Exception {
    matchASerialReference(3);
  }

  @Tag("large")
  @Tag("host")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void theyDoSoOnOtherNumbersOfRanks(int ranks) throws Exception {
    matchASerialReference(ranks);
  }

  private void matchASerialReference(int ranks) throws Exception {
    forced.run(
        ranks,
        world -> {
          for (int count : COUNTS) {
            int root = count % ranks;
            int[] data = pattern(count, world.rank());
            int[] sums = new int[count];
            mirrored(
                world,
                data,
                from ->
                    mirrored(world, sums, to -> world.allreduce(from, to, Reduction.SUM).join()));
            assertThat(sums).isEqualTo(sumOfPatterns(count, ranks));
            mirrored(world, data, buffer -> world.broadcast(buffer, root).join());
            assertThat(data).isEqualTo(pattern(count, root));
            data = pattern(count, world.rank());
            mirrored(world, data, buffer -> world.allreduce(buffer, Reduction.SUM).join());
            assertThat(data).isEqualTo(sums);
          }
          assertThat(world.allreduce(world.rank(), Reduction.MAX).join()).isEqualTo(ranks - 1);
          assertThat(world.allreduce(2L, Reduction.PRODUCT).join()).isEqualTo(1L << ranks);
          assertThat(world.allreduce(0.5, Reduction.SUM).join()).isEqualTo(0.5 * ranks);
          assertThat(world.allreduce(1f + world.rank(), Reduction.MIN).join()).isEqualTo(1f);
        });
  }

  private static void mirrored(Communicator world, int[] data, Consumer<Buffer> call) {
    Mirror mirror = Mirror.of(world, Buffer.of(data));
    call.accept(mirror.buffer());
    mirror.finish();
  }

  @Test
  void aBroadcastThatWaitsForItsRootTakesTheForcedProtocol() throws Exception {
    forced.run(
        2,
        world -> {
          for (int round = 0; round < 12; round++) {
            int[] data = pattern(round % 2 == 0 ? 100 : 10_000, world.rank());
            Mirror mirror = Mirror.of(world, Buffer.of(data));
            Request<Void> early = world.rank() == 1 ? world.broadcast(mirror.buffer(), 0) : null;
            for (int trip = 0; trip < 2; trip++) {
              world.send(Buffer.empty(), 1 - world.rank(), 0).join();
              world.receive(Buffer.empty(), 1 - world.rank(), 0).join();
            }
            (early != null ? early : world.broadcast(mirror.buffer(), 0)).join();
            mirror.finish();
            assertThat(data).isEqualTo(pattern(data.length, 0));
          }
        });
    forced.assertItRanAlone();
  }

  static int[] sumOfPatterns(int count, int ranks) {
    int[] sums = new int[count];
    for (int rank = 0; rank < ranks; rank++) {
      int[] part = pattern(count, rank);
      for (int i = 0; i < count; i++) {
        sums[i] += part[i];
      }
    }
    return sums;
  }

  @Test
  void noRankLeavesABarrierBeforeAllHaveEntered() throws Exception {
    AtomicInteger entered = new AtomicInteger();
    forced.run(
        3,
        world -> {
          for (int round = 1; round <= 50; round++) {
            entered.incrementAndGet();
            world.barrier().join();
            assertThat(entered.get()).isGreaterThanOrEqualTo(3 * round);
          }
        });
  }

  @Test
  void manyCollectivesCanBePendingAtOnce() throws Exception {
    forced.run(
        3,
        Clusters.TINY,
        world -> {
          List<int[]> data = new ArrayList<>();
          List<Mirror> mirrors = new ArrayList<>();
          List<Request<Void>> requests = new ArrayList<>();
          for (int i = 0; i < 60; i++) {
            data.add(pattern(i * i, world.rank()));
            mirrors.add(Mirror.of(world, Buffer.of(data.get(i))));
            requests.add(world.allreduce(mirrors.get(i).buffer(), Reduction.SUM));
          }
          Request.all(requests).join();
          mirrors.forEach(Mirror::finish);
          data.forEach(sums -> assertThat(sums).isEqualTo(sumOfPatterns(sums.length, 3)));
        });
  }

  @Test
  void aReductionThatThrowsFailsThatCollectiveOnly() throws Exception {
    forced.run(
        3,
        world -> {
          Reduction broken =
              Reduction.ofLongs(
                  "broken",
                  (a, b) -> {
                    throw new ArithmeticException("no luck");
                  });
          for (int count : new int[] {1, 50_000}) {
            assertThatThrownBy(
                    world.allreduce(Mirror.of(world, Buffer.of(new long[count])).buffer(), broken)
                        ::join)
                .isInstanceOf(RoundhouseException.class)
                .hasMessageContainingAll("allreduce", "no luck");
          }
          assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(3);
        });
  }

  @Test
  void everyRankLearnsWhyALargeCollectiveCouldNotBeSent() throws Exception {
    forced.run(
        2,
        world -> {
          Buffer data = Buffer.of(new long[50_000]);
          if (world.rank() == 0) {
            try (Arena arena = Arena.ofShared()) {
              data = Buffer.of(arena.allocate(400_000, 8), ElementType.LONG);
            }
          }
          assertThatThrownBy(world.broadcast(data, 0)::join)
              .hasMessageContaining("could not be read");
          world.barrier().join();
        });
  }
}
