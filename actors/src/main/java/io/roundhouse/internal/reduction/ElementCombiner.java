package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import io.roundhouse.internal.transport.FrameMemory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A built-in operation on arrays of type {@code A}. It works in the user's own arrays where it can,
 * and passes any other layout through a block that belongs to the calling thread.
 */
final class ElementCombiner<A> implements Combiner {
  /** Shorter runs avoid the kernel, for C2 does not unroll a loop that it has seen run briefly. */
  private static final int SHORTEST_KERNEL_RUN = 16;

  private static final int MOST_WITHOUT_SEGMENT = 32;

  private final ElementType type;
  private final BuiltIn operation;
  private final Class<A> arrayType;
  private final Kernel<A> kernel;
  private final int shift;

  ElementCombiner(ElementType type, BuiltIn operation, Class<A> arrayType, Kernel<A> kernel) {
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
  public boolean commutative() {
    return true;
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
    Objects.checkFromIndexSize(operandOffset, length, operand.bytes());
    Objects.checkFromIndexSize(targetOffset, length, target.bytes());
    if (target instanceof Joined || operand instanceof Joined) {
      byParts(arrived, arrivedOffset, operand, operandOffset, target, targetOffset, length);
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
    if (isPlainNative(left)
        || (!isPlainNative(right) && linesUp(right, rightOffset, target, targetOffset))) {
      accumulate(left, leftOffset, right, rightOffset, target, targetOffset, length);
    } else {
      accumulate(right, rightOffset, left, leftOffset, target, targetOffset, length);
    }
  }

  @Override
  public boolean combineFew(FrameMemory ring, int at, Extent operand, Extent target) {
    long count = target.bytes() >> shift;
    A in = arrayOf(operand.span());
    A out = arrayOf(target.span());
    if (count > MOST_WITHOUT_SEGMENT || in == null || out == null) {
      return false;
    }
    int from = indexOf(operand.span(), operand.offset());
    int to = indexOf(target.span(), target.offset());
    for (int i = 0; i < count; i++) {
      long theirs = Elements.get(type, ring, at + (i << shift));
      Elements.store(
          type,
          out,
          to + i,
          Elements.apply(type, operation, Elements.load(type, in, from + i), theirs));
    }
    return true;
  }

  /** Each row of a matrix is an array that a kernel can work in. */
  private void byParts(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length) {
    if (target instanceof Joined targets) {
      targets.forEachPiece(
          targetOffset,
          length,
          (part, at, done, bytes) ->
              combine(
                  arrived,
                  arrivedOffset + done,
                  operand,
                  operandOffset + done,
                  part,
                  at,
                  bytes,
                  true));
    } else {
      ((Joined) operand)
          .forEachPiece(
              operandOffset,
              length,
              (part, at, done, bytes) ->
                  combine(
                      arrived,
                      arrivedOffset + done,
                      part,
                      at,
                      target,
                      targetOffset + done,
                      bytes,
                      true));
    }
  }

  /** Lets {@code other} play the part of staging memory. */
  private void accumulate(
      Span other,
      long otherOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length) {
    if (isPlainNative(other)) {
      MemorySegment arrived = ((Contiguous) other).segment();
      combine(arrived, otherOffset, operand, operandOffset, target, targetOffset, length, true);
      return;
    }
    // Span.copy uses the first block.
    MemorySegment block = Workspace.current().second();
    for (long done = 0; done < length; done += Workspace.BLOCK_BYTES) {
      long step = Math.min(Workspace.BLOCK_BYTES, length - done);
      other.read(otherOffset + done, block, 0, step);
      combine(block, 0, operand, operandOffset + done, target, targetOffset + done, step, true);
    }
  }

  private void throughBlock(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length) {
    Contiguous block = HeapBlocks.current().of(type);
    A array = arrayType.cast(Objects.requireNonNull(block.array()));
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
