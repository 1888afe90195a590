package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.wire.Acknowledgement;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Grants;
import org.jspecify.annotations.Nullable;

/** Turns what a poll finds on one port into messages, each for the actor that it concerns. */
final class PortWatcher implements PortListener {
  final Port port;
  private final RailContext rail;
  private final Arrivals.@Nullable Inbox[] inboxes;
  private Arrivals arrivals;

  PortWatcher(RailContext rail) {
    this.rail = rail;
    port = rail.port();
    inboxes = new Arrivals.Inbox[rail.ranks()];
    arrivals = new Arrivals(rail.index(), rail.onFirstLoop());
  }

  /** Returns how many things have happened. All the frames among them are one message. */
  @CompiledAlone
  int poll() {
    Arrivals found = arrivals;
    if (found.read == found.count) {
      found.read = found.count = 0;
      int events = port.poll(this);
      if (found.count == 0) {
        return events;
      }
    }
    if (!found.mayWait) {
      arrivals = new Arrivals(rail.index(), rail.onFirstLoop());
    }
    rail.arrivals().tell(found);
    return 1;
  }

  /** Reports all that has come. This ends, since no peer gets credit or a grant meanwhile. */
  void flush() {
    do {
      arrivals.mayWait = false;
    } while (poll() > 0);
    arrivals.mayWait = rail.onFirstLoop();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  @CompiledAlone
  public void onFrame(Link link, long offset, int length, long position) {
    Arrivals.Inbox inbox = inboxes[link.peer()];
    if (inbox == null || inbox.link != link) {
      inbox = inboxes[link.peer()] = new Arrivals.Inbox(link);
    }
    // A release costs a message, so it is asked for a quarter of the ring at a time.
    long release = Arrivals.NO_RELEASE;
    if (position - inbox.released >= rail.ringBytes() / 4) {
      release = inbox.released = position;
    }
    byte kind = inbox.ring.getByte((int) offset);
    if (kind == Frames.ENVELOPE || !tookLinkFrame(link, kind, inbox.ring, (int) offset, length)) {
      arrivals.add(inbox, (int) offset, length, release);
    } else if (release != Arrivals.NO_RELEASE) {
      arrivals.add(inbox, (int) offset, 0, release);
    }
  }

  @Override
  public void onRead(Link link) {
    rail.rail().tell(new RailActor.ReadFinished(link));
  }

  @Override
  public void onChunk(Link link, int slot) {
    rail.rail().tell(new RailActor.ChunkArrived(link, slot));
  }

  @Override
  public void onRoom(Link link) {
    rail.rail().tell(new RailActor.RoomFreed(link));
    rail.post().tell(new PostActor.Retry(link));
  }

  @Override
  public void onFailure(Link link, String cause) {
    rail.rail().tell(new RailActor.LinkFailed(link, cause, false));
  }

  @Override
  public void onShortage(Link link, String cause) {
    rail.rail().tell(new RailActor.LinkFailed(link, cause, true));
  }

  /** Returns false for the kinds that are the messaging actor's. */
  private boolean tookLinkFrame(Link link, byte kind, FrameMemory ring, int frame, int length) {
    switch (kind) {
      case Frames.GRANTS ->
          rail.copy().tell(new CopyActor.Granted(link, Grants.read(ring, frame, length).grants()));
      case Frames.ACKNOWLEDGEMENT ->
          rail.post()
              .tell(
                  new PostActor.Acknowledged(
                      link, Acknowledgement.read(ring, frame, length).chunks()));
      case Frames.GREETING -> rail.rail().tell(new RailActor.Greeted(link));
      default -> {
        return false;
      }
    }
    return true;
  }
}
