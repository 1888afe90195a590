package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The values that describe a call, and the calls that are refused. */
class ShapeTest {
  @Test
  void countsArePackedCopiedAndComparedByValue() {
    long[] array = {3, 0, 4};
    Counts counts = Counts.of(array);
    array[0] = 9;
    assertThat(counts).isEqualTo(Counts.of(3, 0, 4)).hasSameHashCodeAs(Counts.of(3, 0, 4));
    assertThat(counts).isNotEqualTo(Counts.of(3, 4, 0)).hasToString("[3, 0, 4]");
    assertThat(List.of(counts.get(2), counts.offset(2), counts.total()))
        .containsExactly(4L, 3L, 7L);
  }

  @Test
  void impossibleValuesAreRefused() {
    assertRefused("Count 1 is negative", () -> Counts.of(1, -1));
    assertRefused("2^63", () -> Counts.of(Long.MAX_VALUE, 1));
    assertRefused("2^63", () -> Shape.alltoallv(Counts.of(1L << 60), Counts.of(1), 8, false));
    assertRefused("must equal", () -> Shape.alltoallv(Counts.of(1), Counts.of(2), 8, true));
    assertRefused("in pairs", () -> Neighbourhood.opposing(new int[3]));
    assertRefused("not -2", () -> Neighbourhood.graph(new int[] {-2}, new int[0]));
    assertRefused(
        "receive order", () -> new Neighbourhood(List.of(0, 1), List.of(), List.of(1, 1)));
  }

  @Test
  void callsThatDoNotSuitTheRankAreRefused() {
    assertUnplanned("Only the root", Shape.reduce(1, 1, 8, true, true));
    assertUnplanned("Only the root", Shape.scatterv(1, 1, Counts.of(), 8, true));
    assertUnplanned("0 counts for 2 ranks", Shape.gatherv(0, 1, Counts.of(), 8, false));
    assertUnplanned("own block has 1 units", Shape.gatherv(0, 1, Counts.of(2, 2), 8, false));
    assertUnplanned("3 counts for 2 ranks", Shape.allgatherv(Counts.of(1, 2, 3), 8, false));
    assertUnplanned("2^63", Shape.allgather(1L << 59, 8, false));
    assertUnplanned("itself 1 units", Shape.alltoallw(Counts.of(1, 2), Counts.of(2, 2)));
  }

  @Test
  void neighboursThatDoNotAddUpAreRefused() {
    var loop = Neighbourhood.graph(new int[] {0}, new int[] {0});
    assertUnplanned("itself 1 units", Shape.neighbourAllgatherv(loop, 1, Counts.of(2), 8));
    assertUnplanned(
        "2 counts for 1 destinations",
        Shape.neighbourAlltoallw(loop, Counts.of(1, 1), Counts.of(1)));
    assertUnplanned(
        "itself 2 blocks",
        Shape.neighbourAlltoall(Neighbourhood.graph(new int[1], new int[2]), 1, 8));
    assertUnplanned(
        "Neighbour 2 is not among",
        Shape.neighbourAlltoall(Neighbourhood.opposing(new int[] {1, 2}), 1, 8));
  }

  private static void assertUnplanned(String cause, Shape shape) {
    assertRefused(cause, () -> Plans.AUTO.plan(shape, 0, Placement.oneHost(2)));
  }

  private static void assertRefused(String cause, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
  }
}
