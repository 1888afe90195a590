package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;

/** An unsigned member of a C struct. As a record, a constant one folds into a plain access. */
record Field(String struct, String member, long offset, int size) {
  long get(MemorySegment memory) {
    return get(memory, 0);
  }

  /** Reads from the struct that starts at {@code base}. */
  long get(MemorySegment memory, long base) {
    long at = base + offset;
    return switch (size) {
      case 1 -> Byte.toUnsignedLong(memory.get(JAVA_BYTE, at));
      case 2 -> Short.toUnsignedLong(memory.get(JAVA_SHORT, at));
      case 4 -> Integer.toUnsignedLong(memory.get(JAVA_INT, at));
      default -> memory.get(JAVA_LONG, at);
    };
  }

  int getInt(MemorySegment memory) {
    return (int) get(memory, 0);
  }

  /** Reads from a struct that the library owns. */
  long getAt(long address) {
    return get(MemorySegment.ofAddress(address).reinterpret(offset + size));
  }

  void set(MemorySegment memory, long value) {
    switch (size) {
      case 1 -> memory.set(JAVA_BYTE, offset, (byte) value);
      case 2 -> memory.set(JAVA_SHORT, offset, (short) value);
      case 4 -> memory.set(JAVA_INT, offset, (int) value);
      default -> memory.set(JAVA_LONG, offset, value);
    }
  }

  MemorySegment slice(MemorySegment memory) {
    return memory.asSlice(offset, size);
  }
}
