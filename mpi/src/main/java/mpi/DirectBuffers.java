package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The direct buffers that {@link MPI} has made, by address. */
final class DirectBuffers {
  private static final ConcurrentSkipListMap<Long, WeakReference<ByteBuffer>> LIVE =
      new ConcurrentSkipListMap<>();
  private static final Cleaner CLEANER = Cleaner.create();

  private DirectBuffers() {}

  static ByteBuffer allocate(int capacity, int width) {
    if (capacity < 0 || capacity > Integer.MAX_VALUE / width) {
      throw new MPIException(
          MPI.ERR_COUNT,
          "A direct buffer of this type can hold from 0 to %d elements, not %d"
              .formatted(Integer.MAX_VALUE / width, capacity));
    }
    ByteBuffer buffer = ByteBuffer.allocateDirect(capacity * width).order(ByteOrder.nativeOrder());
    long address = MemorySegment.ofBuffer(buffer).address();
    WeakReference<ByteBuffer> entry = new WeakReference<>(buffer);
    LIVE.put(address, entry);
    CLEANER.register(buffer, () -> LIVE.remove(address, entry));
    return buffer;
  }

  static @Nullable MemorySegment enclosing(MemorySegment slice) {
    Map.Entry<Long, WeakReference<ByteBuffer>> below = LIVE.floorEntry(slice.address());
    ByteBuffer buffer = below == null ? null : below.getValue().get();
    if (buffer == null) {
      return null;
    }
    MemorySegment whole = MemorySegment.ofBuffer(buffer.duplicate().clear());
    return whole.asOverlappingSlice(slice).isEmpty()
        ? null
        : slice.isReadOnly() ? whole.asReadOnly() : whole;
  }
}
