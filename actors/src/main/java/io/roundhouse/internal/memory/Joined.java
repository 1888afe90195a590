package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spans end to end. There are at least two, and none is empty or joined itself. */
public final class Joined implements Span {
  /** Trying all pairs of so many is quicker than an index. */
  private static final int FEW_PARTS = 8;

  private final Span[] parts;
  private final long[] starts;
  private final boolean readOnly;

  /** Threads may race to make it, which is harmless as it is immutable. */
  private @Nullable PartIndex index;

  private boolean knownDisjoint;

  private Joined(Span[] parts) {
    this.parts = parts;
    starts = new long[parts.length + 1];
    boolean anyReadOnly = false;
    for (int i = 0; i < parts.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], parts[i].bytes());
      anyReadOnly |= parts[i].isReadOnly();
    }
    readOnly = anyReadOnly;
  }

  public static Span of(List<? extends Span> spans) {
    List<Span> parts = new ArrayList<>(spans.size());
    for (Span span : spans) {
      if (span instanceof Joined joined) {
        Collections.addAll(parts, joined.parts);
      } else if (span instanceof Narrowed(Joined floats, ElementType wire)) {
        Arrays.stream(floats.parts).forEach(part -> parts.add(new Narrowed(part, wire)));
      } else if (span.bytes() > 0) {
        parts.add(span);
      }
    }
    return switch (parts.size()) {
      case 0 -> spans.isEmpty() ? Contiguous.EMPTY : spans.getFirst();
      case 1 -> parts.getFirst();
      default -> new Joined(parts.toArray(new Span[0]));
    };
  }

  /** Whether it has that many parts, all of one size. */
  public boolean hasEqualParts(long count) {
    return parts.length == count
        && Arrays.stream(parts).allMatch(part -> part.bytes() == starts[1]);
  }

  @Override
  public long bytes() {
    return starts[parts.length];
  }

  /**
   * That of its first part. They differ only in the blocks of a call that takes a list of buffers.
   */
  @Override
  public ElementType type() {
    return parts[0].type();
  }

  @Override
  public Span as(ElementType type) {
    return new Joined(Arrays.stream(parts).map(part -> part.as(type)).toArray(Span[]::new));
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean isAlive() {
    return Arrays.stream(parts).allMatch(Span::isAlive);
  }

  /** Whether some memory is in it twice. */
  public boolean overlapsItself() {
    if (!knownDisjoint) {
      knownDisjoint =
          parts.length <= FEW_PARTS
              ? !anyPairOverlaps(parts, parts, true)
              : !(PartIndex.mayShareAnArray(parts) && index().overlapsItself);
    }
    return !knownDisjoint;
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    forEachPiece(
        offset,
        length,
        (part, at, done, bytes) -> part.read(at, target, targetOffset + done, bytes));
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    forEachPiece(
        offset,
        length,
        (part, at, done, bytes) -> part.write(at, source, sourceOffset + done, bytes));
  }

  @Override
  public Span slice(long offset, long length) {
    if (length == 0) {
      return parts[0].slice(0, 0);
    }
    if (offset == 0 && length == bytes()) {
      return this;
    }
    int whole = Arrays.binarySearch(starts, offset);
    if (whole >= 0 && whole < parts.length && parts[whole].bytes() == length) {
      return parts[whole];
    }
    List<Span> pieces = new ArrayList<>();
    forEachPiece(offset, length, (part, at, _, bytes) -> pieces.add(part.slice(at, bytes)));
    return of(pieces);
  }

  /** Strides each part by itself, so that no strided span has a joined parent. */
  @Override
  public Span strided(long offset, long blocks, long blockBytes, long stride) {
    if (blocks <= 1 || blockBytes == 0 || blockBytes == stride) {
      return slice(offset, blocks * blockBytes);
    }
    List<Span> pieces = new ArrayList<>();
    forEachPiece(
        offset,
        (blocks - 1) * stride + blockBytes,
        (part, start, done, length) -> {
          for (long at = 0; at < length; ) {
            long inBlock = (done + at) % stride;
            if (inBlock == 0 && length - at >= blockBytes) {
              long whole = (length - at - blockBytes) / stride + 1;
              pieces.add(part.strided(start + at, whole, blockBytes, stride));
              at += whole * stride;
            } else {
              if (inBlock < blockBytes) {
                pieces.add(part.slice(start + at, Math.min(blockBytes - inBlock, length - at)));
              }
              at += stride - inBlock;
            }
          }
        });
    return of(pieces);
  }

  @Override
  public void forEachPiece(long offset, long length, PieceAction action) {
    Objects.checkFromIndexSize(offset, length, bytes());
    int found = Arrays.binarySearch(starts, offset);
    long done = 0;
    for (int part = found >= 0 ? found : -found - 2; done < length; part++) {
      long step = Math.min(length - done, starts[part + 1] - offset - done);
      action.accept(parts[part], offset + done - starts[part], done, step);
      done += step;
    }
  }

  /** For a span of the same size. */
  boolean isSameAs(Span other) {
    for (int i = 0; i < parts.length; i++) {
      if (!Aliasing.same(parts[i], other.slice(starts[i], parts[i].bytes()))) {
        return false;
      }
    }
    return true;
  }

  boolean overlaps(Span other) {
    Span[] others = other instanceof Joined joined ? joined.parts : new Span[] {other};
    if (parts.length <= FEW_PARTS && others.length <= FEW_PARTS) {
      return anyPairOverlaps(parts, others, false);
    }
    return index()
        .overlaps(other instanceof Joined joined ? joined.index() : new PartIndex(others));
  }

  private static boolean anyPairOverlaps(Span[] some, Span[] others, boolean areTheSame) {
    for (int i = 0; i < some.length; i++) {
      for (int j = areTheSame ? i + 1 : 0; j < others.length; j++) {
        if (Aliasing.overlap(some[i], others[j])) {
          return true;
        }
      }
    }
    return false;
  }

  private PartIndex index() {
    PartIndex made = index;
    if (made == null) {
      made = index = new PartIndex(parts);
    }
    return made;
  }
}
