package io.roundhouse;

import io.roundhouse.internal.memory.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Zeroed native memory from {@link Roundhouse#allocate}, which lives until it is closed. */
public final class RegisteredBuffer extends Buffer implements AutoCloseable {
  private static final long PAGE_BYTES = 4096;

  private final Arena arena;
  private final AtomicBoolean closed = new AtomicBoolean();

  private RegisteredBuffer(Arena arena, MemorySegment memory, ElementType type) {
    super(Span.of(memory), type);
    this.arena = arena;
  }

  static RegisteredBuffer allocate(ElementType type, long count) {
    if (count < 0 || count > Long.MAX_VALUE / type.bytes()) {
      throw new IllegalArgumentException("Cannot allocate " + count + " " + type + " elements");
    }
    Arena arena = Arena.ofShared();
    return new RegisteredBuffer(arena, arena.allocate(count * type.bytes(), PAGE_BYTES), type);
  }

  /** Frees the memory. An operation that still uses it fails. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      arena.close();
    }
  }
}
