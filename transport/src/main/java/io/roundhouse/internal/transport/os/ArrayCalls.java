package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Socket calls on heap arrays. They are critical calls: no garbage collection can start until they
 * return. So they are only for sockets that never block, and each moves a bounded amount.
 */
final class ArrayCalls {
  /** A chunk of the largest default size goes in one call, which is a tenth quicker than in two. */
  private static final int MOST_BYTES = 1 << 20;

  private static final MethodHandle DOWNCALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
              Linker.Option.critical(/* allowHeapAccess= */ true),
              Linker.Option.captureCallState("errno"));

  private ArrayCalls() {}

  /** Calls {@code send} or {@code recv}, and returns the result or the negated errno. */
  static long call(Libc function, int socket, MemorySegment bytes, int flags) {
    MemorySegment state = Libc.callState();
    long length = Math.min(bytes.byteSize(), MOST_BYTES);
    try {
      long result =
          (long) DOWNCALL.invokeExact(function.address(), state, socket, bytes, length, flags);
      return Libc.orErrno(result, state);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException("a socket call threw", impossible);
    }
  }
}
