package mpi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one item of a datatype has its elements. All figures are in bytes.
 *
 * @param runs in the order in which they travel
 * @param bounds what decides where the next item lies
 * @param data the first address with data, and the one after the last
 * @param gapless whether the data lies in one piece, in order
 */
record Layout(List<Run> runs, Basic kind, long size, Bounds bounds, Bounds data, boolean gapless) {
  /** A bound that the program has fixed overrules those that follow from the data. */
  record Bounds(long lower, boolean lowerFixed, long upper, boolean upperFixed) {
    static Bounds of(long lower, long upper) {
      return new Bounds(lower, false, upper, false);
    }

    long extent() {
      return upper - lower;
    }

    Bounds repeated(long at, long count, long step) {
      long last = Math.multiplyExact(count - 1, step);
      return new Bounds(
          at + lower + Math.min(0, last), lowerFixed, at + upper + Math.max(0, last), upperFixed);
    }

    Bounds with(@Nullable Bounds other) {
      return other == null
          ? this
          : new Bounds(
              lowerFixed == other.lowerFixed
                  ? Math.min(lower, other.lower)
                  : lowerFixed ? lower : other.lower,
              lowerFixed || other.lowerFixed,
              upperFixed == other.upperFixed
                  ? Math.max(upper, other.upper)
                  : upperFixed ? upper : other.upper,
              upperFixed || other.upperFixed);
    }
  }

  static Layout of(Basic kind, int count) {
    long size = (long) kind.bytes * count;
    return new Layout(
        List.of(new Run(kind, 0, size, 1, 0)),
        kind,
        size,
        Bounds.of(0, size),
        Bounds.of(0, size),
        true);
  }

  long extent() {
    return bounds.extent();
  }

  Layout within(Bounds other) {
    return new Layout(runs, kind, size, other, data, gapless);
  }

  Layout repeated(long count, long step) {
    return new LayoutBuilder().add(this, 0, count, step).build();
  }

  /** Pads the extent, so that each item of an array is aligned for its widest element. */
  Layout aligned() {
    int widest = runs.stream().mapToInt(run -> run.kind().bytes).max().orElse(1);
    return bounds.upperFixed
        ? this
        : within(
            new Bounds(
                bounds.lower,
                bounds.lowerFixed,
                bounds.upper + Math.floorMod(-extent(), widest),
                false));
  }

  /** How many basic elements so many bytes of a message hold, or -1 if they end inside one. */
  long elementsIn(long bytes) {
    if (size == 0) {
      return 0;
    }
    long elements = 0;
    long rest = bytes % size;
    for (Run run : runs) {
      long part = Math.min(rest, run.size());
      if (!run.kind().isAligned(part)) {
        return -1;
      }
      elements += run.kind().elementsIn(bytes / size * run.size() + part);
      rest -= part;
    }
    return elements;
  }

  /** The inverse of {@link #elementsIn}. */
  long bytesOf(long elements) {
    long inItem = Math.max(1, elementsIn(size));
    long bytes = elements / inItem * size;
    long rest = elements % inItem;
    for (Run run : runs) {
      long part = Math.min(rest, run.kind().elementsIn(run.size()));
      bytes += part * run.kind().bytes;
      rest -= part;
    }
    return bytes;
  }
}
