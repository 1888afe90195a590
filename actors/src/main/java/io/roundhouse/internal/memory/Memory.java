package io.roundhouse.internal.memory;

import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a schedule's region stands for in one call. */
public sealed interface Memory permits Extent, Memory.Parts {
  Extent at(long offset, long bytes);

  long bytes();

  /** Many buffers, as if end to end, keyed by where they start. No range crosses two. */
  record Parts(NavigableMap<Long, Extent> parts) implements Memory {
    /** There must be at least one. */
    public static Parts of(List<Extent> buffers) {
      NavigableMap<Long, Extent> parts = new TreeMap<>();
      long start = 0;
      for (Extent buffer : buffers) {
        // An empty buffer gives way to the next, which serves an empty range as well.
        parts.put(start, buffer);
        start += buffer.bytes();
      }
      return new Parts(parts);
    }

    @Override
    public long bytes() {
      return parts.lastKey() + Objects.requireNonNull(parts.lastEntry()).getValue().bytes();
    }

    @Override
    public Extent at(long offset, long bytes) {
      var part = Objects.requireNonNull(parts.floorEntry(offset));
      return part.getValue().at(offset - part.getKey(), bytes);
    }
  }
}
