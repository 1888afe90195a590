package io.roundhouse.internal.reduction;

import static java.util.Objects.requireNonNull;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Borrowed;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A built-in operation on arrays of type {@code A}. It works in the user's own arrays where it can,
 * and passes any other layout through a block that belongs to the calling thread.
 */
final class ElementCombiner<A> implements Combiner {
  /** Shorter runs avoid the kernel, for C2 does not unroll a loop that it has seen run briefly. */
  private static final int SHORTEST_KERNEL_RUN = 16;

  /** A thread's small arrays, for data that is not in an array of its type. */
  private static final ThreadLocal<Map<ElementType, Contiguous>> BLOCKS =
      ThreadLocal.withInitial(() -> new EnumMap<>(ElementType.class));

  private final ElementType type;
  private final BuiltIn operation;
  private final Class<A> arrayType;
  private final Kernel<A> kernel;
  private final @Nullable ArrayKernel<A> arrayKernel;
  private final int shift;
  private final boolean mendsNans;

  /** See {@link CanonicalNans}. */
  ElementCombiner(
      ElementType type,
      BuiltIn operation,
      boolean mendsNans,
      Class<A> arrayType,
      Kernel<A> kernel) {
    this(type, operation, mendsNans, arrayType, kernel, null);
  }

  ElementCombiner(
      ElementType type,
      BuiltIn operation,
      boolean mendsNans,
      Class<A> arrayType,
      Kernel<A> kernel,
      @Nullable ArrayKernel<A> arrayKernel) {
    this.arrayKernel = arrayKernel;
    this.mendsNans = mendsNans && !Elements.isInteger(type);
    this.type = type;
    this.operation = operation;
    this.arrayType = arrayType;
    this.kernel = kernel;
    this.shift = Integer.numberOfTrailingZeros(type.bytes());
  }

  @Override
  public int unitBytes() {
    return type.bytes();
  }

  @Override
  public void combine(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length,
      boolean arrivedIsLeft) {
    accumulate(arrived, arrivedOffset, operand, operandOffset, target, targetOffset, length);
    if (mendsNans) {
      CanonicalNans.mend(type, target, targetOffset, length);
    }
  }

  private void accumulate(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length) {
    Objects.checkFromIndexSize(operandOffset, length, operand.bytes());
    Objects.checkFromIndexSize(targetOffset, length, target.bytes());
    if (target instanceof Joined || operand instanceof Joined) {
      // Each row of a matrix is an array that a kernel can work in.
      target.forEachPiece(
          targetOffset,
          length,
          (row, to, before, bytes) ->
              operand.forEachPiece(
                  operandOffset + before,
                  bytes,
                  (part, from, done, step) ->
                      accumulate(
                          arrived,
                          arrivedOffset + before + done,
                          part,
                          from,
                          row,
                          to + done,
                          step)));
      return;
    }
    A out = arrayOf(target);
    if (out == null) {
      throughBlock(arrived, arrivedOffset, operand, operandOffset, target, targetOffset, length);
      return;
    }
    int first = indexOf(target, targetOffset);
    A in = arrayOf(operand);
    if (in != null) {
      int from = indexOf(operand, operandOffset);
      int count = (int) (length >> shift);
      if (from == first || count < SHORTEST_KERNEL_RUN) {
        run(in, from, out, first, count, arrived, arrivedOffset);
        return;
      }
    }
    // A kernel needs equal indices, so the operand moves over first, one cached block at a time.
    for (long done = 0; done < length; done += Workspace.BLOCK_BYTES) {
      long step = Math.min(Workspace.BLOCK_BYTES, length - done);
      int at = first + (int) (done >> shift);
      Span.copy(operand, operandOffset + done, target, targetOffset + done, step);
      run(out, at, out, at, (int) (step >> shift), arrived, arrivedOffset + done);
    }
  }

  @Override
  public void combine(
      Span left,
      long leftOffset,
      Span right,
      long rightOffset,
      Span target,
      long targetOffset,
      long length) {
    if (length <= FEW_BYTES
        && left instanceof Contiguous a
        && right instanceof Contiguous b
        && target instanceof Contiguous result
        && combineFew(
            a.array(),
            a.address() + leftOffset,
            b.array(),
            b.address() + rightOffset,
            result.array(),
            result.address() + targetOffset,
            (int) length >> shift)) {
      return;
    }
    // The operation is commutative, so either side can play the part of staging memory.
    if (left instanceof Borrowed lent) {
      lent.use(data -> combine(data, leftOffset, right, rightOffset, target, targetOffset, length));
    } else if (right instanceof Borrowed) {
      combine(right, rightOffset, left, leftOffset, target, targetOffset, length);
    } else if (isPlainNative(left)) {
      MemorySegment arrived = ((Contiguous) left).segment();
      combine(arrived, leftOffset, right, rightOffset, target, targetOffset, length, true);
    } else if (isPlainNative(right)) {
      MemorySegment arrived = ((Contiguous) right).segment();
      combine(arrived, rightOffset, left, leftOffset, target, targetOffset, length, true);
    } else if (!linesUp(right, rightOffset, target, targetOffset)) {
      Combiner.super.combine(right, rightOffset, left, leftOffset, target, targetOffset, length);
    } else if (arrayKernel != null && linesUp(left, leftOffset, target, targetOffset)) {
      int first = indexOf(target, targetOffset);
      arrayKernel.apply(
          requireNonNull(arrayOf(left)),
          requireNonNull(arrayOf(right)),
          requireNonNull(arrayOf(target)),
          first,
          first + (int) (length >> shift));
      if (mendsNans) {
        CanonicalNans.mend(type, target, targetOffset, length);
      }
    } else {
      Combiner.super.combine(left, leftOffset, right, rightOffset, target, targetOffset, length);
    }
  }

  /** Needs no segment and no kernel, and yields only canonical NaNs. Returns false if it cannot. */
  private boolean combineFew(
      @Nullable Object left,
      long leftStart,
      @Nullable Object right,
      long rightStart,
      @Nullable Object target,
      long targetStart,
      int count) {
    int from = (int) (leftStart >> shift);
    int with = (int) (rightStart >> shift);
    int to = (int) (targetStart >> shift);
    if (((leftStart | rightStart | targetStart) & ((1 << shift) - 1)) != 0) {
      return false;
    } else if (type == ElementType.DOUBLE
        && left instanceof double[] a
        && right instanceof double[] b
        && target instanceof double[] out) {
      for (int i = 0; i < count; i++) {
        double value = operation.onDoubles(a[from + i], b[with + i]);
        out[to + i] = Double.isNaN(value) ? Double.NaN : value;
      }
    } else if (type == ElementType.FLOAT
        && left instanceof float[] a
        && right instanceof float[] b
        && target instanceof float[] out) {
      for (int i = 0; i < count; i++) {
        double value = operation.onDoubles(a[from + i], b[with + i]);
        out[to + i] = Double.isNaN(value) ? Float.NaN : (float) value;
      }
    } else if (type == ElementType.LONG
        && left instanceof long[] a
        && right instanceof long[] b
        && target instanceof long[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = operation.onIntegers(a[from + i], b[with + i]);
      }
    } else if (type == ElementType.INT
        && left instanceof int[] a
        && right instanceof int[] b
        && target instanceof int[] out) {
      for (int i = 0; i < count; i++) {
        out[to + i] = (int) operation.onIntegers(a[from + i], b[with + i]);
      }
    } else {
      return false;
    }
    return true;
  }

  private void throughBlock(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length) {
    Contiguous block =
        BLOCKS.get().computeIfAbsent(type, it -> Contiguous.allocate(it, Workspace.BLOCK_BYTES));
    A array = arrayType.cast(requireNonNull(block.array()));
    for (long done = 0; done < length; done += Workspace.BLOCK_BYTES) {
      long step = Math.min(Workspace.BLOCK_BYTES, length - done);
      operand.read(operandOffset + done, block.segment(), 0, step);
      run(array, 0, array, 0, (int) (step >> shift), arrived, arrivedOffset + done);
      target.write(targetOffset + done, block.segment(), 0, step);
    }
  }

  /** The two indices may differ only for a short run. */
  private void run(A in, int from, A out, int to, int count, MemorySegment arrived, long offset) {
    if (count >= SHORTEST_KERNEL_RUN) {
      int longest = Kernel.LONGEST_RUN;
      for (long done = 0; done < count; done += longest) {
        int step = (int) Math.min(longest, count - done);
        kernel.apply(in, out, to + (int) done, step, arrived, offset + (done << shift));
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      long mine = Elements.load(type, in, from + i);
      long theirs = Elements.get(type, arrived, offset + ((long) i << shift));
      Elements.store(type, out, to + i, Elements.apply(type, operation, mine, theirs));
    }
  }

  private boolean linesUp(Span operand, long operandOffset, Span target, long targetOffset) {
    return arrayOf(operand) != null
        && arrayOf(target) != null
        && indexOf(operand, operandOffset) == indexOf(target, targetOffset);
  }

  /** The array whose elements are the span's, if there is one. */
  private @Nullable A arrayOf(Span span) {
    return span instanceof Contiguous memory
            && arrayType.isInstance(memory.array())
            && (memory.address() & (type.bytes() - 1)) == 0
        ? arrayType.cast(memory.array())
        : null;
  }

  private int indexOf(Span span, long offset) {
    return (int) ((((Contiguous) span).address() + offset) >> shift);
  }

  /** A mapped file is a class of segment that the kernels' profiles should not see. */
  private static boolean isPlainNative(Span span) {
    return span instanceof Contiguous memory
        && memory.array() == null
        && memory.segment().isNative()
        && !memory.segment().isMapped();
  }
}
