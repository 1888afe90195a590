package io.roundhouse.internal.reduction;

import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * Shows up to a block of native memory as floats or doubles, until the thread's next call.
 *
 * <p>A segment reads them as integer bits, which JDK 25 does not vectorise, while a buffer reads
 * them as they are. Copying into a cached block with lasting views is no slower than making a view
 * of each chunk, and allocates nothing.
 */
final class FloatingViews {
  private static final ThreadLocal<FloatingViews> CURRENT =
      ThreadLocal.withInitial(FloatingViews::new);

  private final MemorySegment block = Arena.ofAuto().allocate(Workspace.BLOCK_BYTES, 64);
  private final DoubleBuffer doubles;
  private final FloatBuffer floats;

  private FloatingViews() {
    ByteBuffer bytes = block.asByteBuffer().order(ByteOrder.nativeOrder());
    doubles = bytes.asDoubleBuffer();
    floats = bytes.asFloatBuffer();
  }

  static DoubleBuffer doubles(MemorySegment source, long offset, int count) {
    return filled(source, offset, (long) count * Double.BYTES).doubles;
  }

  static FloatBuffer floats(MemorySegment source, long offset, int count) {
    return filled(source, offset, (long) count * Float.BYTES).floats;
  }

  private static FloatingViews filled(MemorySegment source, long offset, long length) {
    FloatingViews views = CURRENT.get();
    MemorySegment.copy(source, offset, views.block, 0, length);
    return views;
  }
}
