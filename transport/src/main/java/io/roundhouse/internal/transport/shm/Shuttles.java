package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Slot;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Staging memory that goes back and forth on a link. Whoever has drained a shuttle holds it, and
 * fills it with its own next chunk while the lines are still in its cache. A granted slot's lines
 * cross between the cores twice for each chunk, and a shuttle's once.
 *
 * <p>Each end brings as many, and numbers its own first.
 */
final class Shuttles {
  private static final int MOST = 12;
  private static final int MOST_BYTES = 2 << 20;

  final Consumer<Slot> takeBack;

  private final Slot[] all;
  private final ArrayDeque<Slot> held = new ArrayDeque<>();
  private final BooleanSupplier mayLaunch;
  private boolean launched;

  /** {@code mayLaunch} is asked once, as this end's memory is about to be touched. */
  Shuttles(MemorySegment own, MemorySegment theirs, int slotBytes, BooleanSupplier mayLaunch) {
    this.mayLaunch = mayLaunch;
    int each = (int) (own.byteSize() / slotBytes);
    all = new Slot[2 * each];
    for (int i = 0; i < each; i++) {
      all[i] = new Slot(i, own.asSlice((long) i * slotBytes, slotBytes));
      all[each + i] = new Slot(each + i, theirs.asSlice((long) i * slotBytes, slotBytes));
    }
    takeBack = held::addLast;
  }

  /** For one end of a link. */
  static int countFor(int slotBytes) {
    return Math.min(MOST, MOST_BYTES / slotBytes);
  }

  /** The one that was drained last; null if the peer has them all. */
  @Nullable Slot take() {
    if (!launched) {
      launched = true;
      for (int i = mayLaunch.getAsBoolean() ? all.length / 2 : 0; i > 0; i--) {
        held.addFirst(all[i - 1]);
      }
    }
    return held.pollLast();
  }

  boolean includes(Slot slot) {
    return slot.index() < all.length && all[slot.index()].equals(slot);
  }

  Slot byPeersNumber(int number) {
    return all[(number + all.length / 2) % all.length];
  }
}
