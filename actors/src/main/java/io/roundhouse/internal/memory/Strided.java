package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.BlockCopies.Direction;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Equal blocks of another span, which may itself be strided. The first block starts where the
 * parent does, and a slice leaves out its first {@code skip} bytes.
 *
 * <pre>
 * parent  |ssxxx...|xxxxx...|xxx          s: skipped, x: this span
 *          block    stride apart
 * </pre>
 */
record Strided(Span parent, long blockBytes, long stride, long skip, long bytes) implements Span {

  @Override
  public ElementType type() {
    return parent.type();
  }

  @Override
  public Span as(ElementType type) {
    return new Strided(parent.as(type), blockBytes, stride, skip, bytes);
  }

  @Override
  public boolean isReadOnly() {
    return parent.isReadOnly();
  }

  @Override
  public boolean isAlive() {
    return parent.isAlive();
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    Objects.checkFromIndexSize(offset, length, bytes);
    move(Direction.PACK, offset, target, targetOffset, length);
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    Objects.checkFromIndexSize(offset, length, bytes);
    if (isReadOnly()) {
      throw new IllegalArgumentException("Attempt to write a read-only span");
    }
    move(Direction.UNPACK, offset, source, sourceOffset, length);
  }

  @Override
  public Span slice(long offset, long length) {
    Objects.checkFromIndexSize(offset, length, bytes);
    if (length == 0) {
      return parent.slice(0, 0);
    }
    long start = parentOffset(offset);
    if (length <= restOfBlock(offset)) {
      return parent.slice(start, length);
    }
    long skipped = (skip + offset) % blockBytes;
    long blockStart = start - skipped;
    Span extent = parent.slice(blockStart, parentOffset(offset + length - 1) + 1 - blockStart);
    return new Strided(extent, blockBytes, stride, skipped, length);
  }

  /** The same part of each block is no deeper a nest than the blocks are. */
  @Override
  public Span strided(long offset, long blocks, long partBytes, long step) {
    return step == blockBytes && partBytes <= restOfBlock(offset)
        ? parent.strided(parentOffset(offset), blocks, partBytes, stride)
        : Span.super.strided(offset, blocks, partBytes, step);
  }

  long parentOffset(long offset) {
    long position = skip + offset;
    return position / blockBytes * stride + position % blockBytes;
  }

  long restOfBlock(long offset) {
    return blockBytes - (skip + offset) % blockBytes;
  }

  /** How many of this span's bytes lie before {@code parentOffset}. */
  long bytesBefore(long parentOffset) {
    long position =
        parentOffset / stride * blockBytes + Math.min(parentOffset % stride, blockBytes);
    return Math.clamp(position - skip, 0, bytes);
  }

  /** Only a started block and what cannot go straight pass through a workspace. */
  void copyTo(long offset, Strided target, long targetOffset, long length) {
    long done = Math.min(length, restOfBlock(offset) % blockBytes);
    Workspace workspace = Workspace.current();
    workspace.copy(this, offset, target, targetOffset, done);
    done += copyBlocks(offset + done, target, targetOffset + done, length - done);
    workspace.copy(this, offset + done, target, targetOffset + done, length - done);
  }

  /**
   * Copies straight into another span, for as long as both have whole blocks of one size in arrays.
   * Returns how many bytes that was.
   */
  private long copyBlocks(long offset, Strided target, long targetOffset, long length) {
    if (target.blockBytes != blockBytes
        || restOfBlock(offset) != blockBytes
        || target.restOfBlock(targetOffset) != blockBytes) {
      return 0;
    }
    long blocks = length / blockBytes;
    long from = parentOffset(offset);
    long to = target.parentOffset(targetOffset);
    long done = 0;
    while (done < blocks) {
      long at = from + done * stride;
      long targetAt = to + done * target.stride;
      long run =
          Math.min(
              blocks - done, Math.min(blocksWithoutGap(at), target.blocksWithoutGap(targetAt)));
      if (run == 0
          || !(Aliasing.root(parent) instanceof Contiguous in
              && Aliasing.root(target.parent) instanceof Contiguous out
              && BlockCopies.copyBetweenArrays(
                  in,
                  Aliasing.address(parent, at) - in.address(),
                  stride,
                  out,
                  Aliasing.address(target.parent, targetAt) - out.address(),
                  target.stride,
                  run,
                  blockBytes))) {
        break;
      }
      done += run;
    }
    return done * blockBytes;
  }

  /** How many blocks from this place in the parent on come before the parent's next gap. */
  private long blocksWithoutGap(long parentOffset) {
    long room = Aliasing.run(parent, parentOffset);
    return room < blockBytes ? 0 : (room - blockBytes) / stride + 1;
  }

  /** Moves the rest of a started block, then whole blocks, then the start of a last one. */
  private void move(
      Direction direction, long offset, MemorySegment packed, long packedOffset, long length) {
    long done = 0;
    while (done < length) {
      long rest = restOfBlock(offset + done);
      long size = Math.min(rest, length - done);
      long count = size == blockBytes ? (length - done) / blockBytes : 1;
      long start = parentOffset(offset + done);
      moveBlocks(direction, parent, start, count, size, stride, packed, packedOffset + done);
      done += count * size;
    }
  }

  /** Hands regular runs down whole, so that the face of a box still ends in one tight loop. */
  private static void moveBlocks(
      Direction direction,
      Span span,
      long offset,
      long count,
      long size,
      long step,
      MemorySegment packed,
      long packedOffset) {
    if (span instanceof Contiguous memory) {
      BlockCopies.move(direction, memory, offset, count, size, step, packed, packedOffset);
      return;
    }
    if (!(span instanceof Strided outer)) {
      for (long block = 0; block < count; block++) {
        if (direction == Direction.PACK) {
          span.read(offset + block * step, packed, packedOffset + block * size, size);
        } else {
          span.write(offset + block * step, packed, packedOffset + block * size, size);
        }
      }
      return;
    }
    long done = 0;
    while (done < count) {
      long at = offset + done * step;
      long packedAt = packedOffset + done * size;
      long room = outer.restOfBlock(at);
      if (size > room) {
        outer.move(direction, at, packed, packedAt, size);
        done++;
      } else {
        long run = Math.min(count - done, (room - size) / step + 1);
        moveBlocks(
            direction, outer.parent, outer.parentOffset(at), run, size, step, packed, packedAt);
        done += run;
      }
    }
  }
}
