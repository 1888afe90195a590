package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.MatchingActor.Unpulled;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.ChunkLayout;
import io.roundhouse.internal.wire.Grant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Grants a rail's receive slots, first come first served. Only matched messages wait for one, so a
 * slot always drains without waiting for the application.
 */
final class SlotGrants {
  private final SlotPool pool;
  private final @Nullable Landing[] grantedTo;
  private final ArrayDeque<Pull> waiting = new ArrayDeque<>();
  private final List<Landing> flagged = new ArrayList<>();

  SlotGrants(SlotPool pool) {
    this.pool = pool;
    grantedTo = new Landing[pool.size()];
  }

  void request(Pull pull) {
    waiting.addLast(pull);
    grantWaiting();
  }

  /** Counts an advertised slot, which is taken already, as granted. */
  void adopt(Pull pull, Slot slot) {
    grantedTo[slot.index()] = new Landing(pull, slot, ChunkLayout.whole(pull.length()));
  }

  /** The chunk that is now in this slot. The slot stays taken until it is released. */
  Landing arrived(int slot) {
    Landing landing = grantedTo[slot];
    if (landing == null) {
      throw new IllegalStateException("a chunk arrived in slot " + slot + ", which nobody holds");
    }
    grantedTo[slot] = null;
    flagged.remove(landing);
    return landing;
  }

  /** Reports the chunks of which further blocks have landed, and returns how many. */
  int pollFlags(Consumer<Landing> onBlocks) {
    int found = 0;
    for (int i = 0; i < flagged.size(); i++) {
      if (flagged.get(i).seeFlags()) {
        onBlocks.accept(flagged.get(i));
        found++;
      }
    }
    return found;
  }

  void release(Slot slot) {
    pool.release(slot);
    grantWaiting();
  }

  /** Takes back the grants of a closed channel, and returns the pulls that it leaves undone. */
  List<MatchingActor.Command> withdraw(Channel channel) {
    List<MatchingActor.Command> undone = new ArrayList<>();
    for (Landing landing : grantedTo) {
      if (landing != null && landing.pull.channel().equals(channel)) {
        pool.release(arrived(landing.slot.index()).slot);
        undone.add(
            landing.fault != null
                ? new MatchingActor.Drained(landing.pull, landing.fault)
                : new Unpulled(landing.pull.after(landing.drained), !landing.pull.isRead()));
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
      ChunkLayout layout =
          pull.channel().usesFlags && !pull.isRead()
              ? ChunkLayout.flagged(
                  pull.length(), pull.receive().unitBytes(), slot.memory().byteSize())
              : ChunkLayout.whole(pull.length());
      Landing landing = new Landing(pull, slot, layout);
      grantedTo[slot.index()] = landing;
      if (pull.isRead()) {
        pull.channel().reads.add(pull, slot);
      } else {
        grant(landing);
      }
    }
  }

  private void grant(Landing landing) {
    Pull pull = landing.pull;
    int blockBytes = 0;
    if (landing.layout.flags() > 0) {
      blockBytes = landing.layout.blockBytes();
      landing.layout.lowerFlags(landing.slot.memory());
      flagged.add(landing);
    }
    long message = pull.receive().message();
    pull.channel()
        .post(
            new Grant(
                message,
                pull.offset(),
                pull.length(),
                landing.slot.index(),
                blockBytes,
                pull.early()));
  }
}
