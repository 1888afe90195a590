package io.roundhouse.internal.reduction;

import static io.roundhouse.internal.memory.Workspace.BLOCK_BYTES;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.Map;

/** A thread's small arrays, in which kernels work on data that is not in an array of its type. */
final class HeapBlocks {
  private static final ThreadLocal<HeapBlocks> CURRENT = ThreadLocal.withInitial(HeapBlocks::new);

  private final Map<ElementType, Contiguous> blocks = new EnumMap<>(ElementType.class);

  private HeapBlocks() {}

  static HeapBlocks current() {
    return CURRENT.get();
  }

  Contiguous of(ElementType type) {
    return blocks.computeIfAbsent(type, HeapBlocks::allocate);
  }

  private static Contiguous allocate(ElementType type) {
    int count = BLOCK_BYTES / type.bytes();
    MemorySegment segment =
        switch (type) {
          case BYTE -> MemorySegment.ofArray(new byte[count]);
          case SHORT, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[count]);
          case INT -> MemorySegment.ofArray(new int[count]);
          case LONG -> MemorySegment.ofArray(new long[count]);
          case FLOAT -> MemorySegment.ofArray(new float[count]);
          case DOUBLE -> MemorySegment.ofArray(new double[count]);
        };
    return (Contiguous) Span.of(segment);
  }
}
