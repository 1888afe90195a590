package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.ChunkLayout;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/** A chunk on its way into a receive slot, and out of it. It belongs to its rail's event loop. */
final class Landing {
  final Pull pull;
  final Slot slot;
  final ChunkLayout layout;

  /** The blocks whose flags have been seen. */
  int blocksSeen;

  /** The bytes that have reached the receive, here or on a link that has failed since. */
  int drained;

  @Nullable Fault fault;

  Landing(Pull pull, Slot slot, ChunkLayout layout) {
    this.pull = pull;
    this.slot = slot;
    this.layout = layout;
    drained = pull.drained();
  }

  /** Returns whether further blocks have landed. */
  boolean seeFlags() {
    int before = blocksSeen;
    while (blocksSeen < layout.flags() && layout.isRaised(slot.memory(), blocksSeen)) {
      blocksSeen++;
    }
    return blocksSeen > before;
  }

  /** Stores or reduces what is new, up to this offset in the chunk. */
  void drain(int end) {
    while (drained < end && fault == null) {
      int run = layout.run(drained, end);
      long from = pull.isRead() ? drained : layout.slotOffset(drained);
      fault = pull.receive().write(pull.offset() + drained, slot.memory(), from, run);
      drained += fault == null ? run : 0;
    }
  }
}
