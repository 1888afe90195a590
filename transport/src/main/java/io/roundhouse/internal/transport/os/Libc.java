package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * One libc function. Both supported ABIs pass six integers or pointers in registers and ignore
 * those that a function does not take. So all functions share one downcall handle, which saves
 * generating code for each signature at start-up.
 */
final class Libc {
  /** The same bit in the flags of every call that makes a descriptor, except memfd_create. */
  static final int CLOEXEC = 0x80000;

  static final int NONBLOCK = 0x800;

  private static final MethodHandle DOWNCALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));
  private static final long ERRNO_OFFSET =
      Linker.Option.captureStateLayout().byteOffset(PathElement.groupElement("errno"));
  private static final ThreadLocal<MemorySegment> CALL_STATE =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  private final String name;
  private final MemorySegment address;
  private final boolean returnsInt;

  private Libc(String name, boolean returnsInt) {
    this.name = name;
    this.address = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    this.returnsInt = returnsInt;
  }

  static Libc returningInt(String name) {
    return new Libc(name, true);
  }

  /** For a function that returns a size or a pointer. */
  static Libc returningLong(String name) {
    return new Libc(name, false);
  }

  /** Returns the result or, as the kernel does, the negated errno. */
  long callOnce(long a, long b, long c, long d, long e, long f) {
    MemorySegment state = CALL_STATE.get();
    long register;
    try {
      register = (long) DOWNCALL.invokeExact(address, state, a, b, c, d, e, f);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException(name + " threw", impossible);
    }
    return orErrno(returnsInt ? (int) register : register, state);
  }

  MemorySegment address() {
    return address;
  }

  /** Where this thread's calls leave errno. */
  static MemorySegment callState() {
    return CALL_STATE.get();
  }

  static long orErrno(long result, MemorySegment state) {
    return result == -1 ? -state.get(JAVA_INT, ERRNO_OFFSET) : result;
  }

  /** Like {@link #callOnce}, but starts again when a signal interrupts it. */
  long call(long a, long b, long c, long d, long e, long f) {
    long result;
    do {
      result = callOnce(a, b, c, d, e, f);
    } while (result == -Errno.EINTR);
    return result;
  }

  long call(long a, long b, long c, long d) {
    return call(a, b, c, d, 0, 0);
  }

  long call(long a, long b, long c) {
    return call(a, b, c, 0, 0, 0);
  }

  long call(long a, long b) {
    return call(a, b, 0, 0, 0, 0);
  }

  long call(long a) {
    return call(a, 0, 0, 0, 0, 0);
  }

  /** Passes on a result of this function, or throws if it is an errno. */
  long check(long result) {
    if (result < 0) {
      throw Errno.exception(name + " failed: ", (int) -result);
    }
    return result;
  }

  int checkInt(long result) {
    return (int) check(result);
  }

  /** For a function that makes a descriptor. */
  int checkDescriptor(long result) {
    int descriptor = checkInt(result);
    try {
      Descriptors.requireSpare(descriptor);
    } catch (TransportException e) {
      Descriptors.close(descriptor);
      throw e;
    }
    return descriptor;
  }
}
