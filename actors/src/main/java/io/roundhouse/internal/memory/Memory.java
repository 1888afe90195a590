package io.roundhouse.internal.memory;

import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a schedule's region stands for in one call. */
public sealed interface Memory permits Window, Memory.Blocks {
  Window at(long offset, long bytes);

  /** Many buffers, as if end to end, keyed by where they start. No range crosses two. */
  record Blocks(NavigableMap<Long, Window> blocks) implements Memory {
    /** There must be at least one. */
    public static Blocks of(List<Window> buffers) {
      NavigableMap<Long, Window> blocks = new TreeMap<>();
      long start = 0;
      for (Window buffer : buffers) {
        // An empty buffer gives way to the next, which serves an empty range as well.
        blocks.put(start, buffer);
        start += buffer.bytes();
      }
      return new Blocks(blocks);
    }

    @Override
    public Window at(long offset, long bytes) {
      var block = Objects.requireNonNull(blocks.floorEntry(offset));
      return block.getValue().at(offset - block.getKey(), bytes);
    }
  }
}
