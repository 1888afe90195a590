package io.roundhouse.internal.operation;

import io.roundhouse.ElementType;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A collective actor's own memory, which it keeps between runs unless that is large. */
public final class Scratch {
  /** Up to this it is an array, which costs nothing to free. */
  private static final long MOST_ON_HEAP = 32 << 10;

  private static final long MOST_KEPT = 4 << 20;
  private static final int ARRAYS_OF_A_TYPE = 4;

  private final @Nullable Contiguous[] arrays =
      new Contiguous[ARRAYS_OF_A_TYPE * ElementType.values().length];
  private MemorySegment offHeap = MemorySegment.NULL;
  private @Nullable Arena arena;

  /** Whether it would have to allocate more than may be done inside a call. */
  public boolean takesLong(long bytes) {
    return bytes > EventLoop.SLICE_BYTES && bytes > offHeap.byteSize();
  }

  public Span of(ElementType type, long bytes) {
    return bytes > MOST_ON_HEAP ? offHeap(type, bytes) : array(type, 3, (int) bytes);
  }

  /** One of two arrays of a single element. */
  public Contiguous cell(ElementType type, int which) {
    return array(type, which, type.bytes());
  }

  /** An array for a few elements on their way to a combiner. */
  Contiguous few(ElementType type) {
    return array(type, 2, Combiner.FEW_BYTES);
  }

  private Contiguous array(ElementType type, int which, int bytes) {
    int index = ARRAYS_OF_A_TYPE * type.ordinal() + which;
    Contiguous array = arrays[index];
    if (array == null || array.bytes() < bytes) {
      array = arrays[index] = Contiguous.allocate(type, bytes);
    }
    return array;
  }

  public void onRunEnded() {
    if (arena != null && offHeap.byteSize() > MOST_KEPT) {
      free();
    }
  }

  public void free() {
    offHeap = MemorySegment.NULL;
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }

  private Span offHeap(ElementType type, long bytes) {
    if (offHeap.byteSize() < bytes) {
      free();
      arena = Arena.ofShared();
      offHeap = arena.allocate(bytes, BitUtil.CACHE_LINE_LENGTH);
    }
    return new Contiguous(offHeap, type, null);
  }
}
