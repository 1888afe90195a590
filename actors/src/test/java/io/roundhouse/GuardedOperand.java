package io.roundhouse;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.memory.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Data in one of the layouts that users have, amid guard bytes. It starts at {@link #OFFSET}. */
record GuardedOperand(MemorySegment memory, Span span, int length) {
  static final int OFFSET = 16;
  private static final byte GUARD = 0x5a;

  enum Layout {
    ARRAY,
    SHIFTED_ARRAY,
    MISALIGNED_ARRAY,
    BYTE_ARRAY,
    NATIVE,
    COLUMN
  }

  static GuardedOperand of(Layout layout, ElementType type, byte[] data) {
    int width = type.bytes();
    int bytes = data.length + 2 * OFFSET;
    int room = 2 * bytes;
    MemorySegment memory =
        switch (layout) {
          case BYTE_ARRAY -> MemorySegment.ofArray(new byte[room]);
          case NATIVE -> Arena.ofAuto().allocate(room);
          default -> array(type, room / width);
        };
    Span whole = Span.of(memory.fill(GUARD));
    Span span =
        switch (layout) {
          case ARRAY -> whole;
          case SHIFTED_ARRAY -> whole.slice(3L * width, bytes);
          case COLUMN -> whole.strided(width, bytes / width, width, 2L * width);
          default -> whole.slice(1, bytes);
        };
    span.write(OFFSET, MemorySegment.ofArray(data), 0, data.length);
    return new GuardedOperand(memory, span, data.length);
  }

  /** Removes the data, and checks that nothing but guards is left. */
  byte[] take() {
    byte[] data = new byte[length];
    span.read(OFFSET, MemorySegment.ofArray(data), 0, length);
    byte[] guards = new byte[(int) memory.byteSize()];
    Arrays.fill(guards, GUARD);
    span.write(OFFSET, MemorySegment.ofArray(guards), 0, length);
    assertThat(Arrays.mismatch(memory.toArray(JAVA_BYTE), guards))
        .as("damaged guard")
        .isEqualTo(-1);
    return data;
  }

  private static MemorySegment array(ElementType type, int count) {
    return switch (type) {
      case BYTE -> MemorySegment.ofArray(new byte[count]);
      case SHORT, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[count]);
      case INT -> MemorySegment.ofArray(new int[count]);
      case LONG -> MemorySegment.ofArray(new long[count]);
      case FLOAT -> MemorySegment.ofArray(new float[count]);
      case DOUBLE -> MemorySegment.ofArray(new double[count]);
    };
  }
}
