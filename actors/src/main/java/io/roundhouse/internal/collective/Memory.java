package io.roundhouse.internal.collective;

import io.roundhouse.ElementType;
import io.roundhouse.internal.matching.Window;
import io.roundhouse.internal.memory.Span;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** What a schedule's region stands for in one call. */
public sealed interface Memory {
  Window at(long offset, long bytes);

  /** One buffer. */
  record Whole(Span span, ElementType type) implements Memory {
    @Override
    public Window at(long offset, long bytes) {
      return new Window(span, offset, bytes, type);
    }
  }

  /** Many buffers, as if end to end, keyed by where they start. No range crosses two. */
  record Blocks(NavigableMap<Long, Whole> blocks) implements Memory {
    /** There must be at least one. */
    public static Blocks of(List<Whole> buffers) {
      NavigableMap<Long, Whole> blocks = new TreeMap<>();
      long start = 0;
      for (Whole buffer : buffers) {
        // An empty buffer gives way to the next, which serves an empty range as well.
        blocks.put(start, buffer);
        start += buffer.span().bytes();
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
