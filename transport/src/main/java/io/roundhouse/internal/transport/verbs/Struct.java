package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A C struct that the bindings allocate. */
record Struct(String name, long size) {
  Field field(String member, long offset, int bytes) {
    return new Field(name, member, offset, bytes);
  }

  /** Allocates one, zeroed. */
  MemorySegment allocate(Arena arena) {
    return allocate(arena, 1);
  }

  MemorySegment allocate(Arena arena, int count) {
    return arena.allocate(size * count, Long.BYTES);
  }
}
