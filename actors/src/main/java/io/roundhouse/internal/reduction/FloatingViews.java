package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Shows native memory as floats or doubles, from the returned buffer's position on.
 *
 * <p>A segment reads them as integer bits, which JDK 25 does not vectorise, while a buffer reads
 * them as they are. The same staging slots come round again and again, so each thread keeps their
 * views.
 */
record FloatingViews(MemorySegment memory, DoubleBuffer doubles, FloatBuffer floats) {
  private static final int KEPT_VIEWS = 61;
  private static final long LARGEST_KEPT_BYTES = 2 << 20;
  private static final ThreadLocal<@Nullable FloatingViews[]> KEPT =
      ThreadLocal.withInitial(() -> new FloatingViews[KEPT_VIEWS]);

  static DoubleBuffer doubles(MemorySegment source, long offset, int count) {
    return isKept(source, offset, Double.BYTES)
        ? kept(source).doubles.position((int) (offset / Double.BYTES))
        : of(source.asSlice(offset, (long) count * Double.BYTES)).doubles;
  }

  static FloatBuffer floats(MemorySegment source, long offset, int count) {
    return isKept(source, offset, Float.BYTES)
        ? kept(source).floats.position((int) (offset / Float.BYTES))
        : of(source.asSlice(offset, (long) count * Float.BYTES)).floats;
  }

  private static boolean isKept(MemorySegment source, long offset, int elementBytes) {
    return source.byteSize() <= LARGEST_KEPT_BYTES && offset % elementBytes == 0;
  }

  @SuppressWarnings("ReferenceEquality") // Equal segments may differ in length and lifetime.
  private static FloatingViews kept(MemorySegment source) {
    @Nullable FloatingViews[] kept = KEPT.get();
    int index = Math.floorMod(source.address() >> 6, KEPT_VIEWS);
    FloatingViews views = kept[index];
    if (views == null || views.memory != source) {
      views = of(source);
      kept[index] = views;
    }
    return views;
  }

  private static FloatingViews of(MemorySegment memory) {
    ByteBuffer bytes = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    return new FloatingViews(memory, bytes.asDoubleBuffer(), bytes.asFloatBuffer());
  }
}
