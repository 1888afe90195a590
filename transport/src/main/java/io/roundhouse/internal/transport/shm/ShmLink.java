package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A link that reads its own port's memory and writes the peer's. It never fails by itself: memory
 * outlives a dead peer, whose loss the control plane reports.
 */
final class ShmLink implements Link {
  private static final int FRAMES_IN_A_BURST = 3;

  private record Remote(
      FrameWriter frames,
      ChunkNotices chunks,
      SlotPool slots,
      SlotPool spare,
      Shuttles shuttles,
      Doorbell doorbell,
      Sharing.Peer peer) {}

  private final ShmLinks port;
  private final int peer;
  private final long epoch;
  private final LinkEnd own;
  private final Sharing sharing;
  private final int maxFrameBytes;
  private final FrameReader frames;
  private final ChunkNotices chunks;
  private final SlotPool spare;
  private @Nullable Remote remote;
  private boolean closed;
  private boolean owesFence;
  private int postsSincePoll;

  ShmLink(ShmLinks port, int peer, long epoch, LinkEnd own, Sharing sharing) {
    this.port = port;
    this.peer = peer;
    this.epoch = epoch;
    this.own = own;
    this.sharing = sharing;
    maxFrameBytes = port.maxFrameBytes;
    frames = new FrameReader(own.layout().frames(own.area()));
    chunks = new ChunkNotices(own.layout().notices(own.area()));
    spare = own.spare();
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public LinkOffer offer() {
    return sharing.offer();
  }

  @Override
  public void connect(LinkOffer remoteOffer) {
    if (closed || remote != null) {
      throw new IllegalStateException("the link to rank " + peer + " is connected or closed");
    }
    Sharing.Peer other = sharing.reach(remoteOffer);
    LinkEnd theirs = other.end();
    Layout layout = theirs.layout();
    remote =
        new Remote(
            new FrameWriter(layout.frames(theirs.area())),
            new ChunkNotices(layout.notices(theirs.area())),
            theirs.slots(),
            theirs.spare(),
            new Shuttles(
                own.shuttles(), theirs.shuttles(), layout.slotBytes(), port::mayLaunchShuttles),
            other.doorbell(),
            other);
  }

  @Override
  public @Nullable RemoteReads reads() {
    return remote().peer.reads();
  }

  @Override
  public MemorySegment outbox() {
    return remote().frames.ring();
  }

  @Override
  public MemorySegment inbox() {
    return frames.ring();
  }

  @Override
  public long claimFrame(int length) {
    if (length < 1 || length > maxFrameBytes) {
      throw new IllegalArgumentException(
          "a frame has 1 to " + maxFrameBytes + " bytes, not " + length);
    }
    return closed ? NO_ROOM : remote().frames.claim(length);
  }

  @Override
  @CompiledAlone
  public void postFrame() {
    if (!closed) {
      Remote to = remote();
      to.frames.post();
      // The fence waits for the frame to leave this core. Unless the port sleeps, a poll will come.
      owesFence = !port.armed;
      if (owesFence) {
        to.doorbell.ringIfSeenArmed();
      } else {
        to.doorbell.ringIfArmed();
      }
      if (++postsSincePoll >= FRAMES_IN_A_BURST) {
        postsSincePoll = FRAMES_IN_A_BURST;
        to.frames.ownLinesAhead();
      }
    }
  }

  @Override
  public void release(long position) {
    if (!closed) {
      frames.release(position);
      remote().doorbell.ringIfArmed();
    }
  }

  @Override
  public void forEachUnacknowledgedFrame(FrameVisitor visitor) {
    // A posted frame already lies in the peer's own ring.
  }

  @Override
  public boolean retainsChunks() {
    return false;
  }

  @Override
  public @Nullable Slot claimChunk(int grantedSlot) {
    if (closed) {
      return null;
    }
    Slot shuttle = remote().shuttles.take();
    if (shuttle != null) {
      return shuttle;
    }
    return grantedSlot == SPARE_SLOT ? remote().spare.get(0) : remote().slots.get(grantedSlot);
  }

  @Override
  public SlotPool spareSlot() {
    return spare;
  }

  @Override
  public boolean postChunk(Slot staged, int grantedSlot, int length) {
    if (closed) {
      return false;
    }
    Remote to = remote();
    to.chunks.add(grantedSlot, to.shuttles.includes(staged) ? staged.index() : ChunkNotices.NONE);
    to.doorbell.ringIfArmed();
    return true;
  }

  @Override
  public void recycle(Slot staged) {
    // The slot is the peer's now, so there is nothing to give back.
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    new FrameMemory(own.layout().closedFlag(own.area())).setRelease(0, 1);
    VarHandle.fullFence();
    port.forget(this);
    sharing.withdraw();
    if (remote != null) {

      if (owesFence) {
        remote.doorbell.ringIfArmed();
      }
      remote.peer.release().run();
    }
  }

  @CompiledAlone
  int poll(PortListener listener) {
    Remote to = remote;
    if (to == null) {
      return 0;
    }
    postsSincePoll = 0;
    if (owesFence) {
      owesFence = false;
      to.doorbell.ringIfArmed();
    }
    int events = frames.poll(this, listener);
    // Bounded by the number of slots, since the listener cannot grant any.
    for (int notice = chunks.take(); notice != ChunkNotices.NONE; notice = chunks.take()) {
      events++;
      int slot = ChunkNotices.slot(notice);
      int shuttle = ChunkNotices.shuttle(notice);
      if (shuttle != ChunkNotices.NONE) {
        Slot granted = slot == SPARE_SLOT ? spare.get(0) : own.slots().get(slot);
        granted.useStandIn(to.shuttles.byPeersNumber(shuttle), to.shuttles.takeBack);
      }
      listener.onChunk(this, slot);
    }
    if (to.frames.regainedRoom()) {
      events++;
      listener.onRoom(this);
    }
    return events;
  }

  boolean isConnected() {
    return remote != null;
  }

  void wakePeer() {
    remote().doorbell.ringIfArmed();
  }

  private Remote remote() {
    if (remote == null) {
      throw new IllegalStateException("the link to rank " + peer + " is not connected");
    }
    return remote;
  }
}
