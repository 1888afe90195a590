package io.roundhouse.internal.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.roundhouse.Buffer;
import java.lang.foreign.MemorySegment;

/** Test data: never zero, and of a prime period, so that a missing or misplaced chunk shows. */
final class Pattern {
  private static final int PERIOD = 251;
  private static final int STRETCH = 64 * PERIOD;
  private static final MemorySegment BYTES = MemorySegment.ofArray(new byte[STRETCH + PERIOD]);

  static {
    for (int i = 0; i < BYTES.byteSize(); i++) {
      BYTES.set(JAVA_BYTE, i, (byte) (1 + i % PERIOD));
    }
  }

  private Pattern() {}

  /** Fills a buffer with the pattern from position {@code start} on. */
  static void fill(Buffer buffer, long start) {
    MemorySegment memory = buffer.segment();
    for (long at = 0; at < memory.byteSize(); at += STRETCH) {
      long length = Math.min(STRETCH, memory.byteSize() - at);
      MemorySegment.copy(BYTES, start % PERIOD, memory, at, length);
    }
  }

  static void wipe(Buffer buffer) {
    buffer.segment().fill((byte) 0);
  }

  /** Throws {@link WrongDataException} unless the buffer is as {@link #fill} leaves it. */
  static void check(Buffer buffer, long start) {
    MemorySegment memory = buffer.segment();
    for (long at = 0; at < memory.byteSize(); at += STRETCH) {
      long length = Math.min(STRETCH, memory.byteSize() - at);
      MemorySegment expected = BYTES.asSlice(start % PERIOD, length);
      long wrong = memory.asSlice(at, length).mismatch(expected);
      if (wrong >= 0) {
        throw new WrongDataException(
            (int) (at + wrong), memory.get(JAVA_BYTE, at + wrong), expected.get(JAVA_BYTE, wrong));
      }
    }
  }
}
