package io.roundhouse;

import io.roundhouse.internal.memory.Booleans;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes the buffers that are more than one array or segment. */
final class Views {
  private Views() {}

  /** The rows are primitive arrays whose elements have the type's size. */
  static Buffer ofRows(Object[] rows, ElementType type) {
    List<Span> spans = new ArrayList<>(Objects.requireNonNull(rows, "rows").length);
    int shift = Integer.numberOfTrailingZeros(type.bytes());
    for (Object row : rows) {
      if (row == null) {
        throw new NullPointerException("row " + spans.size());
      }
      spans.add(
          row instanceof boolean[] flags
              ? new Booleans(flags, 0, flags.length)
              : new Contiguous(row, shift, 0, Array.getLength(row)));
    }
    return new Buffer(Joined.of(spans), type);
  }

  static Buffer concat(List<Buffer> parts) {
    Objects.requireNonNull(parts, "parts")
        .forEach(part -> Objects.requireNonNull(part, "an element of parts"));
    Buffer model =
        parts.stream()
            .filter(part -> part.count() > 0)
            .findFirst()
            .orElse(parts.isEmpty() ? Buffer.empty() : parts.getFirst());
    for (Buffer part : parts) {
      if (part.count() > 0 && part.type() != model.type()) {
        throw new IllegalArgumentException(
            "The parts must have the same type, but they include %s and %s".formatted(model, part));
      }
    }
    return new Buffer(Joined.of(parts.stream().map(Buffer::span).toList()), model.type());
  }

  static Buffer ofNio(java.nio.Buffer elements, ByteOrder order, ElementType type) {
    if (Objects.requireNonNull(type, "type").bytes() > 1
        && !order.equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "The buffer's byte order is %s, but elements are in the machine's, %s: call order(ByteOrder.nativeOrder()) on the ByteBuffer before you fill or view it"
              .formatted(order, ByteOrder.nativeOrder()));
    }
    try {
      return Buffer.of(MemorySegment.ofBuffer(elements), type);
    } catch (UnsupportedOperationException e) {
      throw new IllegalArgumentException(
          "This buffer has no array or native memory behind it, as one that wraps a String has not: copy it into an array",
          e);
    }
  }
}
