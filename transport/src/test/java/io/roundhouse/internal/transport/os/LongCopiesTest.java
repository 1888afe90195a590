package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The native copy behaves as the JVM's does. */
class LongCopiesTest {
  private static final int BYTES = 100_003;

  @BeforeAll
  static void link() {
    LongCopies.link();
  }

  @Test
  void itCopiesExactlyTheRangeEvenOverItself() {
    long[] values = new SplittableRandom(1).longs(BYTES / 4).toArray();
    MemorySegment array = MemorySegment.ofArray(values);
    MemorySegment expected = MemorySegment.ofArray(values.clone());
    MemorySegment staging = Arena.ofAuto().allocate(BYTES + 5);

    LongCopies.copy(array.asReadOnly(), 3, staging, 5, BYTES);
    LongCopies.copy(staging, 5, array, 77, BYTES);
    LongCopies.copy(array, 0, array, 9, BYTES);
    MemorySegment.copy(expected, 3, expected, 77, BYTES);
    MemorySegment.copy(expected, 0, expected, 9, BYTES);
    assertThat(array.mismatch(expected)).isEqualTo(-1);
  }

  @Test
  void itRefusesWhatTheJvmRefuses() {
    MemorySegment array = MemorySegment.ofArray(new byte[BYTES]);
    MemorySegment closed;
    try (Arena arena = Arena.ofShared()) {
      closed = arena.allocate(BYTES);
    }
    assertThatThrownBy(() -> LongCopies.copy(closed, 0, array, 0, BYTES))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> LongCopies.copy(array, 0, array.asReadOnly(), 0, BYTES))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> LongCopies.copy(array, 0, array, 1, BYTES))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> LongCopies.copy(array, -1, array, 0, BYTES))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }
}
