package io.roundhouse.internal.rail;

import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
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
  private final ArrayDeque<LinkEnd> line = new ArrayDeque<>();
  private final Map<Slot, LinkEnd> sparesInUse = new HashMap<>();

  /** By peer, the slots that it may still write although its link is closed. */
  private final Map<Integer, List<Slot>> withheld = new HashMap<>();

  private final BitSet ended = new BitSet();
  private final Set<Receive<?>> detached = Collections.newSetFromMap(new WeakHashMap<>());

  SlotGrants(SlotPool pool, int mostInFrame) {
    this.pool = pool;
    this.mostInFrame = mostInFrame;
    grantedTo = new Pull[pool.size()];
  }

  /** Call {@link #grantWaiting(LinkEnd)} afterwards. */
  void request(LinkEnd end, Pull pull) {
    end.wanted.addLast(pull);
    if (!end.inLine) {
      end.inLine = true;
      line.addLast(end);
    }
  }

  /** Counts an advertised slot, which is taken already, as granted. */
  void adopt(Pull pull, Slot slot) {
    grantedTo[slot.index()] = pull;
  }

  /**
   * Whether more of the same message is on its way behind the chunk in this slot. A sender that
   * takes turns may hold that back until this one is acknowledged.
   */
  boolean isFollowed(int slot) {
    Pull pull = grantedTo[slot];
    if (pull == null || pull.receive().turn != Receive.NO_TURN) {
      return false;
    }
    for (Pull other : grantedTo) {
      if (other != null
          && other.message() == pull.message()
          && other.offset() > pull.offset()
          && other.link().equals(pull.link())) {
        return true;
      }
    }
    return false;
  }

  /** The chunk that is now in this slot. The slot stays taken until it is released. */
  CopyActor.Drain arrived(int slot) {
    Pull pull = grantedTo[slot];
    grantedTo[slot] = null;
    return drain(pull, pool.get(slot));
  }

  CopyActor.Drain arrivedInSpare(LinkEnd end) {
    Pull pull = end.inSpare;
    end.inSpare = null;
    return drain(pull, Objects.requireNonNull(end.link.spareSlot()).get(0));
  }

  void release(Slot slot) {
    LinkEnd owner = sparesInUse.isEmpty() ? null : sparesInUse.remove(slot);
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

  /** Has the chunks that are still to come for this receive go nowhere. */
  void detach(Receive<?> receive) {
    detached.add(receive);
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.receive().equals(receive)) {
        pool.get(slot).divert(null);
      }
    }
  }

  boolean isDetached(Pull pull) {
    return !detached.isEmpty() && detached.contains(pull.receive());
  }

  void onPeerEnded(int peer) {
    ended.set(peer);
    Objects.requireNonNullElse(withheld.remove(peer), List.<Slot>of()).forEach(this::release);
  }

  /** Takes back the grants of a closed link, and returns the pulls that it leaves undone. */
  List<ChunkReport> withdraw(LinkEnd end) {
    List<Pull> ungranted = List.copyOf(end.wanted);
    end.wanted.clear();
    List<ChunkReport> undone = new ArrayList<>();
    for (int slot = 0; slot < grantedTo.length; slot++) {
      Pull pull = grantedTo[slot];
      if (pull != null && pull.link().equals(end.link)) {
        releaseOnceSafe(end.link, arrived(slot).slot());
        undone.add(new ChunkReport.Unpulled(pull, pull.read() == null));
      }
    }
    if (end.inSpare != null) {
      CopyActor.Drain spare = arrivedInSpare(end);
      sparesInUse.remove(spare.slot());
      undone.add(new ChunkReport.Unpulled(spare.pull(), true));
    }
    ungranted.forEach(pull -> undone.add(new ChunkReport.Unpulled(pull, false)));
    return undone;
  }

  void grantWaiting(LinkEnd asking) {
    grantWaiting();
    grantOn(asking);
  }

  private void grantWaiting() {
    while (!line.isEmpty() && pool.anyFree()) {
      LinkEnd end = line.removeFirst();
      grantOn(end);
      end.inLine = !end.wanted.isEmpty();
      if (end.inLine) {
        line.addLast(end);
      }
    }
  }

  /** Grants what it can of a link's requests, in one frame. */
  private void grantOn(LinkEnd end) {
    if (end.wanted.isEmpty()) {
      return;
    }
    List<Grant> grants = new ArrayList<>(1);
    while (grants.size() < mostInFrame && !end.wanted.isEmpty()) {
      Pull pull = end.wanted.getFirst();
      Slot slot = pool.acquire();
      if (slot != null) {
        grantedTo[slot.index()] = pull;
        divertIfItPays(pull, slot);
      } else if (!takeSpare(end, pull)) {
        break;
      }
      end.wanted.removeFirst();
      if (pull.read() != null) {
        end.read(pull, slot);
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
      end.post(new Grants(grants));
    }
  }

  private void divertIfItPays(Pull pull, Slot slot) {
    if (pull.length() >= Slot.LEAST_DIVERTED_BYTES
        && pull.link().reachesArrays()
        && !isDetached(pull)) {
      slot.divert(pull.receive().inArray(pull.offset(), pull.length()));
    }
  }

  private boolean takeSpare(LinkEnd end, Pull pull) {
    SlotPool spare = end.link.spareSlot();
    Slot slot = spare == null || pull.read() != null ? null : spare.acquire();
    if (slot != null) {
      sparesInUse.put(slot, end);
      end.inSpare = pull;
    }
    return slot != null;
  }

  private CopyActor.Drain drain(@Nullable Pull pull, Slot slot) {
    if (pull == null) {
      throw new IllegalStateException(
          "a chunk arrived in slot " + slot.index() + ", which nobody holds");
    }
    return new CopyActor.Drain(pull, slot, isDetached(pull));
  }
}
