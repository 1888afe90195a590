package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Floats that are read and written as 16-bit elements, so that a copy converts them. Only a read
 * may split an element, as an untyped receive does.
 *
 * @param held the floats, which are not narrowed themselves
 */
public record Narrowed(Span held, ElementType type) implements Span {
  @Override
  public long bytes() {
    return held.bytes() / 2;
  }

  @Override
  public Span as(ElementType other) {
    return held.as(other);
  }

  @Override
  public String describe() {
    return held.describe().replace("FLOAT", "FLOAT sent as " + type);
  }

  @Override
  public boolean isReadOnly() {
    return held.isReadOnly();
  }

  @Override
  public boolean isAlive() {
    return held.isAlive();
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    Objects.checkFromIndexSize(offset, length, bytes());
    Halves block = Halves.current(type);
    for (long done = 0; done < length; ) {
      long skipped = (offset + done) & 1;
      long step = Math.min(Halves.BYTES - skipped, length - done);
      int count = (int) (skipped + step + 1) / Short.BYTES;
      held.read(2 * (offset + done - skipped), block.floats, 0, (long) count * Float.BYTES);
      block.narrow(count);
      MemorySegment.copy(block.halves, skipped, target, targetOffset + done, step);
      done += step;
    }
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    requireWholeElements(offset, length);
    Halves block = Halves.current(type);
    for (long done = 0; done < length; done += Halves.BYTES) {
      int step = (int) Math.min(Halves.BYTES, length - done);
      MemorySegment.copy(source, sourceOffset + done, block.halves, 0, step);
      block.widen(step / Short.BYTES);
      held.write(2 * (offset + done), block.floats, 0, 2L * step);
    }
  }

  @Override
  public Span slice(long offset, long length) {
    requireWholeElements(offset, length);
    return new Narrowed(held.slice(2 * offset, 2 * length), type);
  }

  @Override
  public Span strided(long offset, long blocks, long blockBytes, long stride) {
    return new Narrowed(held.strided(2 * offset, blocks, 2 * blockBytes, 2 * stride), type);
  }

  private static void requireWholeElements(long offset, long length) {
    if (((offset | length) & 1) != 0) {
      throw new IllegalArgumentException("half an element cannot be converted");
    }
  }
}
