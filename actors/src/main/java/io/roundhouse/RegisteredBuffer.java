package io.roundhouse;

import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Zeroed native memory from {@link Roundhouse#allocate}, which lives until it is closed. Over RDMA
 * and shared memory, receivers read a large message straight out of it or of a {@link #slice}.
 */
public final class RegisteredBuffer extends Buffer implements AutoCloseable {
  private final Runnable endAccess;
  private final RegisteredMemory memory;
  private final AtomicBoolean closed = new AtomicBoolean();

  private RegisteredBuffer(
      Runnable endAccess, RegisteredMemory memory, MemorySegment segment, ElementType type) {
    super(new Contiguous(segment, type, memory));
    this.endAccess = endAccess;
    this.memory = memory;
  }

  static RegisteredBuffer allocate(Allocator allocator, ElementType type, long count) {
    String refusal = "Cannot allocate " + count + " " + type + " elements";
    if (count < 0 || count > Long.MAX_VALUE / type.bytes()) {
      throw new IllegalArgumentException(refusal);
    }
    long bytes = count * type.bytes();
    RegisteredMemory memory;
    try {
      memory = allocator.allocate(bytes);
    } catch (TransportException | OutOfMemoryError e) {
      throw new RoundhouseException(refusal + ": " + e.getMessage(), e);
    }
    // This way needs no native access.
    if (memory.isPlain()) {
      return new RegisteredBuffer(() -> {}, memory, memory.segment().asSlice(0, bytes), type);
    }
    Arena access = Arena.ofShared();
    MemorySegment segment = memory.segment().reinterpret(bytes, access, null);
    return new RegisteredBuffer(access::close, memory, segment, type);
  }

  /**
   * Ends access to the memory. An operation that still uses it may fail; the memory is freed once
   * no device can touch it.
   */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      try {
        endAccess.run();
        memory.close();
      } catch (IllegalStateException inUseByNativeCall) {
        closed.set(false);
        throw inUseByNativeCall;
      }
    }
  }
}
