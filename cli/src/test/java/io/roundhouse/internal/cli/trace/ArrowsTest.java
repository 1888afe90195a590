package io.roundhouse.internal.cli.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ArrowsTest {
  @Test
  void pairsInOrderDespiteLostEventsAndMessagesThatNobodyReceived() {
    Arrows arrows = new Arrows();
    for (long start : new long[] {10, 20, 30, 90}) {
      arrows.add(new Slice.End("m", true), new Arrows.Place(0, 1, start, start + 1));
    }
    for (long end : new long[] {25, 35}) {
      arrows.add(new Slice.End("m", false), new Arrows.Place(1, 1, end - 9, end));
    }
    assertThat(arrows.all())
        .map(it -> it.from().startNanos() + ">" + it.to().endNanos())
        .containsExactlyInAnyOrder("20>25", "30>35");
  }
}
