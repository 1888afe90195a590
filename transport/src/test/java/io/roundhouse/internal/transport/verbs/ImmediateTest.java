package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImmediateTest {
  @Test
  void keepsKindAndValueApart() {
    for (int kind = Immediate.FRAME; kind <= Immediate.FRAME_CREDIT; kind++) {
      assertThat(Immediate.kind(Immediate.of(kind, 1 << 28))).isEqualTo(kind);
      assertThat(Immediate.value(Immediate.of(kind, 1 << 28))).isEqualTo(1 << 28);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, (1L << 32) - 8, (1L << 33) - 8, 1L << 33, (1L << 60) - 64})
  void restoresACreditBeyondTheBitsThatTravel(long previous) {
    for (long ahead : new long[] {0, 8, 1 << 16, 1 << 30}) {
      int credit = Immediate.credit(previous + ahead);
      assertThat(Immediate.kind(credit)).isEqualTo(Immediate.FRAME_CREDIT);
      assertThat(Immediate.position(credit, previous)).isEqualTo(previous + ahead);
    }
  }
}
