package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Grants;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Grants a rail's receive slots, first come first served. Only matched messages wait for one, so a
 * slot always drains without waiting for the application.
 */
final class SlotGrants {
  private record Request(Channel channel, Pull pull) {}

  private final SlotPool pool;
  private final int mostInFrame;
  private final @Nullable Pull[] grantedTo;
  private final ArrayDeque<Request> waiting = new ArrayDeque<>();

  SlotGrants(SlotPool pool, int mostInFrame) {
    this.pool = pool;
    this.mostInFrame = mostInFrame;
    grantedTo = new Pull[pool.size()];
  }

  /** Call {@link #grantWaiting} afterwards. */
  void request(Channel channel, Pull pull) {
    waiting.addLast(new Request(channel, pull));
  }

  /** Counts an advertised slot, which is taken already, as granted. */
  void adopt(Pull pull, Slot slot) {
    grantedTo[slot.index()] = pull;
  }

  /** The chunk that is now in this slot. The slot stays taken until it is released. */
  CopyActor.Drain arrived(int slot) {
    Pull pull = grantedTo[slot];
    if (pull == null) {
      throw new IllegalStateException("a chunk arrived in slot " + slot + ", which nobody holds");
    }
    grantedTo[slot] = null;
    return new CopyActor.Drain(pull, pool.get(slot));
  }

  void release(Slot slot) {
    pool.release(slot);
    grantWaiting();
  }

  /** Takes back the grants of a closed channel, and returns the pulls that it leaves undone. */
  List<ChunkReport> withdraw(Channel channel) {
    List<ChunkReport> undone = new ArrayList<>();
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.link().equals(channel.link)) {
        pool.release(arrived(slot).slot());
        undone.add(new ChunkReport.Unpulled(pull, pull.read() == null));
      }
    }
    waiting.removeIf(
        request ->
            request.channel.equals(channel)
                && undone.add(new ChunkReport.Unpulled(request.pull, false)));
    grantWaiting();
    return undone;
  }

  void grantWaiting() {
    while (!waiting.isEmpty() && pool.anyFree()) {
      grantOn(waiting.getFirst().channel);
    }
  }

  /** Grants the requests at the head that are for this channel, in one frame. */
  private void grantOn(Channel channel) {
    List<Grant> grants = new ArrayList<>(1);
    for (Slot slot;
        grants.size() < mostInFrame
            && !waiting.isEmpty()
            && waiting.getFirst().channel.equals(channel)
            && (slot = pool.acquire()) != null; ) {
      Pull pull = waiting.removeFirst().pull;
      grantedTo[slot.index()] = pull;
      if (pull.read() != null) {
        channel.reads.add(pull, slot);
      } else {
        grants.add(
            new Grant(
                pull.message(),
                pull.offset(),
                pull.length(),
                slot.index(),
                pull.advertised(),
                pull.repeated()));
      }
    }
    if (!grants.isEmpty()) {
      channel.post(new Grants(grants));
    }
  }
}
