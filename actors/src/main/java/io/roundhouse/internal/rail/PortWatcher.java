package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.transport.BlockRing;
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
  /** At least what any transport adds to a frame, as its header and padding. */
  private static final int SLACK_BYTES = 72;

  private record Inbox(Link link, FrameMemory frames, FrameMemory blocks) {}

  final Port port;

  private final RailContext rail;
  private final @Nullable Inbox[] inboxes;
  private boolean sawBlock;

  PortWatcher(RailContext rail) {
    this.rail = rail;
    port = rail.port();
    inboxes = new Inbox[rail.ranks()];
  }

  void beforeSleep() {
    if (sawBlock) {
      sawBlock = false;
      rail.events().tell(new RailEvent.Idle());
    }
  }

  @Override
  public void onFrame(Link link, long offset, int length, long position) {
    int peer = link.peer();
    FrameMemory ring = inbox(link, peer).frames;
    long release = release(position, length, rail.ringBytes());
    byte kind = ring.getByte((int) offset);
    if (kind == Frames.ENVELOPE || !tookLinkFrame(link, kind, ring, (int) offset, length)) {
      rail.arrivals()
          .tell(new Arrival(link, peer, rail.index(), ring, (int) offset, length, false, release));
    } else if (release != Arrival.NO_RELEASE) {
      rail.events().tell(new RailEvent.Passed(link, rail.index(), release));
    }
  }

  @Override
  public void onBlock(Link link, long offset, int length, long position) {
    sawBlock = true;
    int peer = link.peer();
    long release = release(position, length, BlockRing.BYTES);
    rail.arrivals()
        .tell(
            new Arrival(
                link,
                peer,
                rail.index(),
                inbox(link, peer).blocks,
                (int) offset,
                length,
                true,
                release));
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

  /** A release costs a message, so only a frame that ends a quarter of the ring asks for one. */
  private static long release(long position, int length, int ringBytes) {
    return (position & (ringBytes / 4 - 1)) < length + SLACK_BYTES ? position : Arrival.NO_RELEASE;
  }

  @SuppressWarnings("ReferenceEquality")
  private Inbox inbox(Link link, int peer) {
    Inbox inbox = inboxes[peer];
    return inbox != null && inbox.link == link ? inbox : open(link);
  }

  private Inbox open(Link link) {
    FrameMemory frames = new FrameMemory(link.inbox());
    BlockRing blocks = link.blocks();
    Inbox inbox =
        new Inbox(link, frames, blocks == null ? frames : new FrameMemory(blocks.inbox()));
    inboxes[link.peer()] = inbox;
    return inbox;
  }
}
