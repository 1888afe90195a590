package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.MatchingActor.Unpulled;
import io.roundhouse.internal.rail.RailActor.Pull;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Grant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Grants a rail's receive slots, first come first served. Only matched messages ask for one, so a
 * slot always drains without waiting for the application.
 */
final class SlotGrants {
  private final SlotPool pool;
  private final @Nullable Pull[] grantedTo;
  private final ArrayDeque<Pull> waiting = new ArrayDeque<>();

  SlotGrants(SlotPool pool) {
    this.pool = pool;
    grantedTo = new Pull[pool.size()];
  }

  void request(Pull pull) {
    waiting.addLast(pull);
    grantWaiting();
  }

  /** The pull whose chunk is now in this slot. The slot stays taken until it is released. */
  Pull arrived(int slot) {
    Pull pull = grantedTo[slot];
    if (pull == null) {
      throw new IllegalStateException("a chunk arrived in slot " + slot + ", which nobody holds");
    }
    grantedTo[slot] = null;
    return pull;
  }

  void release(Slot slot) {
    pool.release(slot);
    grantWaiting();
  }

  /** Takes back the grants of a closed channel, and returns the pulls that it leaves undone. */
  List<Unpulled> withdraw(Channel channel) {
    List<Unpulled> undone = new ArrayList<>();
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.channel().equals(channel)) {
        undone.add(new Unpulled(arrived(slot), true));
        pool.release(pool.get(slot));
      }
    }
    waiting.removeIf(
        pull -> pull.channel().equals(channel) && undone.add(new Unpulled(pull, false)));
    grantWaiting();
    return undone;
  }

  private void grantWaiting() {
    for (Slot slot; !waiting.isEmpty() && (slot = pool.acquire()) != null; ) {
      Pull pull = waiting.removeFirst();
      grantedTo[slot.index()] = pull;
      long message = pull.receive().message();
      pull.channel().post(new Grant(message, pull.offset(), pull.length(), slot.index()));
    }
  }
}
