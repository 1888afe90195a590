package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transfer.Sink;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Grants;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Grants a rail's receive slots to its links in turn. Only matched messages wait for one, so a slot
 * drains without waiting for the application. When none is free, a link uses its spare, if it has
 * one.
 */
final class SlotGrants {
  private final SlotPool pool;
  private final int mostInFrame;
  private final @Nullable Pull[] grantedTo;
  private final ArrayDeque<Channel> line = new ArrayDeque<>();
  private final Map<Slot, Channel> sparesInUse = new HashMap<>();

  /** By peer, the slots that it may still write although its link is closed. */
  private final Map<Integer, List<Slot>> withheld = new HashMap<>();

  private final BitSet ended = new BitSet();
  private final Set<Sink> detached = Collections.newSetFromMap(new WeakHashMap<>());

  SlotGrants(SlotPool pool, int mostInFrame) {
    this.pool = pool;
    this.mostInFrame = mostInFrame;
    grantedTo = new Pull[pool.size()];
  }

  /** Call {@link #grantWaiting(Channel)} afterwards. */
  void request(Channel channel, Pull pull) {
    channel.wanted.addLast(pull);
    if (!channel.inLine) {
      channel.inLine = true;
      line.addLast(channel);
    }
  }

  /** Counts an advertised slot, which is taken already, as granted. */
  void adopt(Pull pull, Slot slot) {
    grantedTo[slot.index()] = pull;
  }

  /** The chunk that is now in this slot. The slot stays taken until it is released. */
  CopyActor.Drain arrived(int slot) {
    Pull pull = grantedTo[slot];
    grantedTo[slot] = null;
    return drain(pull, pool.get(slot));
  }

  CopyActor.Drain arrivedInSpare(Channel channel) {
    Pull pull = channel.inSpare;
    channel.inSpare = null;
    return drain(pull, Objects.requireNonNull(channel.link.spareSlot()).get(0));
  }

  void release(Slot slot) {
    Channel owner = sparesInUse.isEmpty() ? null : sparesInUse.remove(slot);
    if (owner == null) {
      pool.release(slot);
      grantWaiting();
    } else {
      Objects.requireNonNull(owner.link.spareSlot()).release(slot);
      grantOn(owner);
    }
  }

  /**
   * For a slot that a closed link's peer was invited to fill. If it was only paused, it still may.
   */
  void releaseOnceSafe(Link link, Slot slot) {
    if (link.retainsChunks() || ended.get(link.peer())) {
      release(slot);
    } else {
      withheld.computeIfAbsent(link.peer(), _ -> new ArrayList<>()).add(slot);
    }
  }

  /** Has no link write this receive's buffer any more. */
  void detach(Sink sink) {
    detached.add(sink);
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.sink().equals(sink)) {
        pool.get(slot).divert(null);
      }
    }
  }

  void onPeerEnded(int peer) {
    ended.set(peer);
    Objects.requireNonNullElse(withheld.remove(peer), List.<Slot>of()).forEach(this::release);
  }

  /** Takes back the grants of a closed channel, and returns the pulls that it leaves undone. */
  List<ChunkReport> withdraw(Channel channel) {
    List<Pull> ungranted = List.copyOf(channel.wanted);
    channel.wanted.clear();
    List<ChunkReport> undone = new ArrayList<>();
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.link().equals(channel.link)) {
        releaseOnceSafe(channel.link, arrived(slot).slot());
        undone.add(new ChunkReport.Unpulled(pull, pull.read() == null));
      }
    }
    if (channel.inSpare != null) {
      CopyActor.Drain spare = arrivedInSpare(channel);
      sparesInUse.remove(spare.slot());
      undone.add(new ChunkReport.Unpulled(spare.pull(), true));
    }
    ungranted.forEach(pull -> undone.add(new ChunkReport.Unpulled(pull, false)));
    return undone;
  }

  void grantWaiting(Channel asking) {
    grantWaiting();
    grantOn(asking);
  }

  private void grantWaiting() {
    while (!line.isEmpty() && pool.anyFree()) {
      Channel channel = line.removeFirst();
      grantOn(channel);
      channel.inLine = !channel.wanted.isEmpty();
      if (channel.inLine) {
        line.addLast(channel);
      }
    }
  }

  /** Grants what it can of a channel's requests, in one frame. */
  private void grantOn(Channel channel) {
    if (channel.wanted.isEmpty()) {
      return;
    }
    List<Grant> grants = new ArrayList<>(1);
    while (grants.size() < mostInFrame && !channel.wanted.isEmpty()) {
      Pull pull = channel.wanted.getFirst();
      Slot slot = pool.acquire();
      if (slot != null) {
        grantedTo[slot.index()] = pull;
        divertIfItPays(pull, slot);
      } else if (!takeSpare(channel, pull)) {
        break;
      }
      channel.wanted.removeFirst();
      if (pull.read() != null) {
        channel.reads.add(pull, slot);
      } else {
        grants.add(
            new Grant(
                pull.message(),
                pull.offset(),
                pull.length(),
                slot == null ? Link.SPARE_SLOT : slot.index(),
                pull.advertised(),
                pull.repeated()));
      }
    }
    if (!grants.isEmpty()) {
      channel.post(new Grants(grants));
    }
  }

  private void divertIfItPays(Pull pull, Slot slot) {
    if (pull.length() >= Slot.LEAST_DIVERTED_BYTES
        && pull.link().reachesArrays()
        && !detached.contains(pull.sink())) {
      slot.divert(pull.sink().inArray(pull.offset(), pull.length()));
    }
  }

  private boolean takeSpare(Channel channel, Pull pull) {
    SlotPool spare = channel.link.spareSlot();
    Slot slot = spare == null || pull.read() != null ? null : spare.acquire();
    if (slot != null) {
      sparesInUse.put(slot, channel);
      channel.inSpare = pull;
    }
    return slot != null;
  }

  private static CopyActor.Drain drain(@Nullable Pull pull, Slot slot) {
    if (pull == null) {
      throw new IllegalStateException(
          "a chunk arrived in slot " + slot.index() + ", which nobody holds");
    }
    return new CopyActor.Drain(pull, slot);
  }
}
