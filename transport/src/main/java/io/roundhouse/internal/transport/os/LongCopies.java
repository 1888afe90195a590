package io.roundhouse.internal.transport.os;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.ForkJoinPool;

/**
 * Long copies into and out of heap arrays. The C library's {@code memmove} knows the processor's
 * string instructions, which move cache lines between cores quicker than the JVM's loop does.
 */
public final class LongCopies {
  /** Below this, the call costs more than it saves. */
  public static final int FEWEST_BYTES = 4096;

  /** No garbage collection can start during a call. */
  private static final long MOST_BYTES = 1 << 20;

  /** Linking and compiling the call takes about as long as it saves on so many. */
  private static final long BYTES_BEFORE_LINKING = 1L << 30;

  /** Threads may race for it, which at worst delays the linking. */
  private static long untilLinking = Long.MAX_VALUE;

  private static volatile boolean isLinked;

  private static final class Linked {
    static final MethodHandle MEMMOVE =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("memmove"),
                FunctionDescriptor.ofVoid(
                    ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.JAVA_LONG),
                Linker.Option.critical(/* allowHeapAccess= */ true));
  }

  private LongCopies() {}

  /** For a process that makes native calls anyway. */
  public static void allowNativeCalls() {
    untilLinking = Math.min(untilLinking, BYTES_BEFORE_LINKING);
  }

  /** Like {@link MemorySegment#copy(MemorySegment, long, MemorySegment, long, long)}. */
  public static void copy(
      MemorySegment source, long from, MemorySegment target, long to, long length) {
    boolean isLong = length >= FEWEST_BYTES && length <= MOST_BYTES;
    // A file that is cut short under its mapping would crash native code.
    if (isLong && isLinked && !(source.isMapped() || target.isMapped() || target.isReadOnly())) {
      move(target.asSlice(to, length), source.asSlice(from, length), length);
      return;
    }
    MemorySegment.copy(source, from, target, to, length);
    if (isLong && (untilLinking -= length) <= 0) {
      untilLinking = Long.MAX_VALUE;
      // It takes tens of milliseconds, and more stack than the caller may have.
      ForkJoinPool.commonPool().execute(LongCopies::link);
    }
  }

  static void link() {
    move(MemorySegment.ofArray(new byte[1]), MemorySegment.ofArray(new byte[1]), 1);
    isLinked = true;
  }

  private static void move(MemorySegment target, MemorySegment source, long length) {
    try {
      Linked.MEMMOVE.invokeExact(target, source, length);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException("memmove threw", impossible);
    }
  }
}
