package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A reusable struct msghdr, so that a header and a payload take one system call. */
public final class BufferPair {
  private final MemorySegment header;
  private final MemorySegment vectors;

  public BufferPair(Arena arena) {
    header = arena.allocate(SocketMessage.MSGHDR_BYTES, 8);
    vectors = arena.allocate(JAVA_LONG, 4);
    header.set(JAVA_LONG, SocketMessage.MSG_IOV, vectors.address());
    header.set(JAVA_LONG, SocketMessage.MSG_IOVLEN, 2);
  }

  /** Either buffer may be empty. */
  public BufferPair of(long firstAddress, int firstBytes, long secondAddress, int secondBytes) {
    vectors.setAtIndex(JAVA_LONG, 0, firstAddress);
    vectors.setAtIndex(JAVA_LONG, 1, firstBytes);
    vectors.setAtIndex(JAVA_LONG, 2, secondAddress);
    vectors.setAtIndex(JAVA_LONG, 3, secondBytes);
    return this;
  }

  long address() {
    return header.address();
  }
}
