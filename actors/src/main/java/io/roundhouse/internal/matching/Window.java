package io.roundhouse.internal.matching;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Span;

/** The part of a buffer that one message is read from or written to. Units are bytes. */
public record Window(Span span, long offset, long bytes, ElementType type) {}
