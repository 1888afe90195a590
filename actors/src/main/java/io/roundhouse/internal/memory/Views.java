package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes and checks the spans that are more than one array. */
public final class Views {
  /** Never started, so it owns no arena: only a confined segment is closed to it. */
  private static final Thread STRANGER =
      Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

  private Views() {}

  /** The rows are primitive arrays whose elements have the type's size. */
  public static Span ofRows(Object[] rows, ElementType type) {
    List<Span> spans =
        new ArrayList<>(Objects.requireNonNull(rows, "rows must not be null").length);
    for (Object row : rows) {
      if (row == null) {
        throw new NullPointerException("row " + spans.size());
      }
      spans.add(
          row instanceof boolean[] flags
              ? new Booleans(flags, 0, flags.length)
              : Contiguous.of(row, Array.getLength(row), type));
    }
    return spans.isEmpty() ? Contiguous.EMPTY.as(type) : Joined.of(spans);
  }

  public static Span concat(List<Span> parts) {
    Span model = parts.stream().filter(it -> it.bytes() > 0).findFirst().orElse(Contiguous.EMPTY);
    for (Span part : parts) {
      if (part.bytes() > 0 && !Span.haveSameType(part, model)) {
        throw new IllegalArgumentException(
            "The parts must have the same type, but they include %s and %s"
                .formatted(model.describe(), part.describe()));
      }
    }
    return model instanceof Narrowed
        ? new Narrowed(Joined.of(parts.stream().map(Span::held).toList()), model.type())
        : Joined.of(parts);
  }

  public static Span ofNio(java.nio.Buffer elements, ByteOrder order, ElementType type) {
    if (Objects.requireNonNull(type, "type must not be null").bytes() > 1
        && !order.equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "The buffer's byte order is %s, but elements are in the machine's, %s: call order(ByteOrder.nativeOrder()) on the ByteBuffer before you fill or view it"
              .formatted(order, ByteOrder.nativeOrder()));
    }
    try {
      return ofSegment(MemorySegment.ofBuffer(elements), type);
    } catch (UnsupportedOperationException e) {
      throw new IllegalArgumentException(
          "This buffer has no array or native memory behind it, as one that wraps a String has not: copy it into an array",
          e);
    }
  }

  public static Span ofSegment(MemorySegment segment, ElementType type) {
    Objects.requireNonNull(type, "type must not be null");
    if (!Objects.requireNonNull(segment, "segment must not be null").isAccessibleBy(STRANGER)) {
      throw new IllegalArgumentException(
          "This memory is confined to one thread, but operations finish on others."
              + " Allocate it from a shared arena: Arena.ofShared() or Arena.ofAuto()");
    }
    if (!segment.scope().isAlive()) {
      throw new IllegalArgumentException("This memory's arena is already closed");
    }
    if (segment.byteSize() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "A segment of %s bytes is not a whole number of %s elements, which take %s bytes each"
              .formatted(segment.byteSize(), type, type.bytes()));
    }
    return new Contiguous(segment, type, null);
  }
}
