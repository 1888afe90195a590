package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Acknowledgement;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Grants;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings the chunks that a rail is asked for to its copy actor: granted, advertised or read. */
final class IncomingChunks {
  private static final long ACKNOWLEDGED_WITHIN_NANOS = 200_000;

  private static final class Advertised {
    final RailActor.Advertise request;
    final Slot slot;
    boolean filled;
    boolean unwanted;

    Advertised(RailActor.Advertise request, Slot slot) {
      this.request = request;
      this.slot = slot;
    }
  }

  final SlotGrants grants;

  private final RailContext rail;
  private final LinkEnds ends;

  /**
   * The slots that are advertised for messages which may never come. They are at most a third of
   * the pool, so matched messages always have the rest.
   */
  private final List<Advertised> advertised = new ArrayList<>();

  IncomingChunks(RailContext rail, LinkEnds ends) {
    this.rail = rail;
    this.ends = ends;
    grants = new SlotGrants(rail.port().receiveSlots(), Grants.mostIn(rail.maxFrameBytes()));
  }

  /** They are all on one link. */
  void ask(List<Pull> pulls) {
    LinkEnd end = ends.of(pulls.getFirst().link());
    for (int i = 0; i < pulls.size(); i++) {
      Pull pull = pulls.get(i);
      Pull.Read read = pull.read();

      if (end == null) {
        rail.chunks().tell(new ChunkReport.Unpulled(pull, false));
      } else if (read != null && pull.link().reads() instanceof RemoteReads.Mapped memory) {
        rail.copy().tell(new CopyActor.Fetch(pull, memory, grants.isDetached(pull)));
      } else if (read != null && read.target() != null) {
        end.read(pull, null);
      } else {
        grants.request(end, pull);
      }
    }
    if (end != null) {
      grants.grantWaiting(end);
    }
  }

  /** Without a slot to spare, the message simply waits for a grant. */
  void advertise(RailActor.Advertise request) {
    LinkEnd end = ends.of(request.link());
    SlotPool pool = rail.port().receiveSlots();
    Slot slot = end == null || advertised.size() >= pool.size() / 3 ? null : pool.acquire();
    if (end != null && slot != null) {
      advertised.add(new Advertised(request, slot));
      end.post(
          new Advertisement(request.topic(), request.unseen(), request.length(), slot.index()));
    }
  }

  /** Gives the slot to the receive that the message has matched, unless it went with its link. */
  void adopt(RailActor.Advertise request, Pull pull) {
    Advertised one = find(request);
    if (one == null) {
      rail.chunks().tell(new ChunkReport.Unpulled(pull.unadvertised(), false));
      return;
    }
    advertised.remove(one);
    grants.adopt(pull, one.slot);
    if (one.filled) {
      drain(one.slot.index());
    }
    rail.chunks().tell(new ChunkReport.Adopted(pull.link().peer(), pull.message()));
  }

  /** Frees the slot: at once, or after the chunk that the sender has started. */
  void unadvertise(RailActor.Advertise request, boolean started) {
    Advertised one = find(request);
    if (one != null) {
      one.unwanted = true;
      if (one.filled || !started) {
        free(one);
      }
    }
  }

  /** The end is null if its link has been closed since the chunk came. */
  void onChunk(@Nullable LinkEnd end, int slot) {
    if (end == null) {
      return;
    }
    end.chunksArrived++;
    if (end.link.retainsChunks() && grants.isFollowed(slot)) {
      acknowledgeLater(end);
    } else if (end.link.retainsChunks()) {
      acknowledge(end);
    }
    if (slot == Link.SPARE_SLOT) {
      rail.copy().tell(grants.arrivedInSpare(end));
    } else if (!fillsAdvertised(slot)) {
      drain(slot);
    }
  }

  /** The end is null if its link has been closed since the read ended. */
  void onRead(@Nullable LinkEnd end) {
    if (end == null) {
      return;
    }
    LinkEnd.Read read = end.postedReads.removeFirst();
    if (read.slot() == null) {
      rail.chunks().tell(new ChunkReport.Drained(read.pull(), null));
    } else {
      drain(read.slot().index());
    }
  }

  /** Hands back the pulls that a closed link leaves undone. */
  void withdraw(LinkEnd end) {
    grants.withdraw(end).forEach(rail.chunks()::tell);
    // Only now that the link waits for no slot any more.
    for (Advertised one : List.copyOf(advertised)) {
      if (one.request.link().equals(end.link)) {
        advertised.remove(one);
        grants.releaseOnceSafe(end.link, one.slot);
      }
    }
    Stream.concat(end.postedReads.stream(), end.unpostedReads.stream())
        .filter(read -> read.slot() == null)
        .forEach(read -> rail.chunks().tell(new ChunkReport.Unpulled(read.pull(), false)));
  }

  private static void acknowledge(LinkEnd end) {
    if (end.chunksAcknowledged < end.chunksArrived && !end.link.isClosed()) {
      end.chunksAcknowledged = end.chunksArrived;
      end.post(new Acknowledgement(end.chunksArrived));
    }
  }

  /** The next chunk's acknowledgement will do, unless the sender lacks the slot for that chunk. */
  private void acknowledgeLater(LinkEnd end) {
    if (!end.awaitsAcknowledgement) {
      end.awaitsAcknowledgement = true;
      Runnable overdue =
          () -> {
            end.awaitsAcknowledgement = false;
            acknowledge(end);
          };
      rail.postponed()
          .accept(() -> rail.rail().tell(new RailActor.Resume(overdue)), ACKNOWLEDGED_WITHIN_NANOS);
    }
  }

  private void drain(int slot) {
    rail.copy().tell(grants.arrived(slot));
  }

  /** Returns false if the chunk is for a slot that has been granted. */
  private boolean fillsAdvertised(int slot) {
    for (int i = 0; i < advertised.size(); i++) {
      Advertised one = advertised.get(i);
      if (one.slot.index() == slot) {
        one.filled = true;
        if (one.unwanted) {
          free(one);
        }
        return true;
      }
    }
    return false;
  }

  private void free(Advertised one) {
    advertised.remove(one);
    grants.release(one.slot);
  }

  @SuppressWarnings("ReferenceEquality") // The very message stands for its advertisement.
  private @Nullable Advertised find(RailActor.Advertise request) {
    for (int i = 0; i < advertised.size(); i++) {
      if (advertised.get(i).request == request) {
        return advertised.get(i);
      }
    }
    return null;
  }
}
