package io.roundhouse.internal.matching;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Span;
import org.jspecify.annotations.Nullable;

/** The part of a buffer that one message is read from or written to. Units are bytes. */
public record Window(Span span, long offset, long bytes, ElementType type) {
  @Nullable RegisteredMemory registered() {
    return span instanceof Contiguous memory ? memory.registered() : null;
  }

  /** Where it starts in its registered memory. */
  long offsetIn(RegisteredMemory memory) {
    return ((Contiguous) span).segment().address() + offset - memory.segment().address();
  }
}
