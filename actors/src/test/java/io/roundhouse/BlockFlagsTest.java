package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BlockFlagsTest {
  private static final String FEW_SLOTS =
      "pipeline { first-chunk = 9KiB, largest-chunk = 64KiB, slots = 2, window = 2 }";

  private final Forced forced = new Forced(Protocol.BLOCK_FLAGS);

  /** Each group size moves the flags, onto what was payload. */
  @Test
  void groupsOfAnySizeStayWholeAndOldPayloadIsNeverAFlag() throws Exception {
    forced.run(
        2,
        "transports = shm, " + FEW_SLOTS,
        world -> {
          for (int group : new int[] {1, 3, 7, 341, 513, 1023, 1024}) {
            fillSlotsWithOnes(world);
            int count = 60_000 / group * group;
            int[] sums = pattern(count, world.rank());
            world.allreduce(Buffer.of(sums), sumInGroupsOf(group)).join();
            assertThat(sums).isEqualTo(CollectivesTest.sumOfPatterns(count, 2));
            sums = pattern(count, world.rank());
            world.reduce(Buffer.of(sums), Buffer.of(sums), sumInGroupsOf(group), 0).join();
            assertThat(sums)
                .isEqualTo(
                    world.rank() == 0
                        ? CollectivesTest.sumOfPatterns(count, 2)
                        : pattern(count, 1));
          }
        });
    forced.assertItRanAlone();
  }

  private static void fillSlotsWithOnes(Communicator world) {
    int[] ones = new int[100_000];
    Arrays.fill(ones, -1);
    int[] into = new int[ones.length];
    Request<Void> sent = world.send(Buffer.of(ones), 1 - world.rank(), 0);
    world.receive(Buffer.of(into), 1 - world.rank(), 0).join();
    sent.join();
    assertThat(into).isEqualTo(ones);
  }

  private static Reduction sumInGroupsOf(int group) {
    return Reduction.of(
            "sum in groups",
            ElementType.INT,
            group,
            (left, right, result) -> {
              assertThat(left.byteSize() % (group * 4L)).as("bytes past a whole group").isZero();
              for (long at = 0; at < left.byteSize(); at += 4) {
                int sum = left.get(JAVA_INT_UNALIGNED, at) + right.get(JAVA_INT_UNALIGNED, at);
                result.set(JAVA_INT_UNALIGNED, at, sum);
              }
            })
        .commutative();
  }
}
