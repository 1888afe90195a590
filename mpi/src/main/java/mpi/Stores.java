package mpi;

import io.roundhouse.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A store is an array or a {@link MemorySegment}. All addresses and lengths are in bytes. */
final class Stores {
  static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private Stores() {}

  /** The kind is what the bytes are taken for, whatever the stores' own types. */
  static void copy(Basic kind, Object from, long fromAt, Object to, long toAt, long length) {
    if (kind.arrayType.isInstance(from)
        && kind.arrayType.isInstance(to)
        && kind.isAligned(fromAt | toAt | length)) {
      System.arraycopy(
          from,
          (int) kind.elementsIn(fromAt),
          to,
          (int) kind.elementsIn(toAt),
          (int) kind.elementsIn(length));
    } else {
      copyBytes(from, fromAt, to, toAt, length);
    }
  }

  static Buffer view(Basic kind, Object store, long at, long length) {
    if (kind.arrayType.isInstance(store) && kind.isAligned(at)) {
      Buffer whole = kind.wrap(store);
      long count = kind.elementsIn(length);
      return count == whole.count() ? whole : whole.slice(kind.elementsIn(at), count);
    }
    return Buffer.of(segment(store).asSlice(at, length), kind.wire);
  }

  private static void copyBytes(Object from, long fromAt, Object to, long toAt, long length) {
    if (from instanceof boolean[] flags) {
      MemorySegment target = segment(to);
      for (int i = 0; i < length; i++) {
        target.set(ValueLayout.JAVA_BYTE, toAt + i, (byte) (flags[(int) fromAt + i] ? 1 : 0));
      }
    } else if (to instanceof boolean[] flags) {
      MemorySegment source = segment(from);
      for (int i = 0; i < length; i++) {
        flags[(int) toAt + i] = source.get(ValueLayout.JAVA_BYTE, fromAt + i) != 0;
      }
    } else {
      MemorySegment.copy(segment(from), fromAt, segment(to), toAt, length);
    }
  }

  private static MemorySegment segment(Object store) {
    return switch (store) {
      case byte[] array -> MemorySegment.ofArray(array);
      case char[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case long[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      case double[] array -> MemorySegment.ofArray(array);
      default -> (MemorySegment) store;
    };
  }
}
