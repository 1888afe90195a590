package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The part of a buffer that one message is read from or written to. Units are bytes. */
public record Extent(Span span, long offset, long bytes, ElementType type) implements Memory {
  public static final Extent NONE =
      whole(Span.of(MemorySegment.ofArray(new byte[0])), ElementType.BYTE);

  public static Extent whole(Span span, ElementType type) {
    return new Extent(span, 0, span.bytes(), type);
  }

  @Override
  public Extent at(long start, long length) {
    return length == bytes && start == 0 ? this : new Extent(span, offset + start, length, type);
  }

  public @Nullable RegisteredMemory registered() {
    return span instanceof Contiguous memory ? memory.registered() : null;
  }

  /** A part of it, if that lies in one piece in a heap array. */
  public @Nullable MemorySegment inArray(long start, long length) {
    return span instanceof Contiguous memory && memory.array() != null
        ? memory.segment().asSlice(offset, bytes).asSlice(start, length)
        : null;
  }

  /** Where it starts in its registered memory. */
  public long offsetIn(RegisteredMemory memory) {
    return ((Contiguous) span).address() + offset - memory.segment().address();
  }
}
