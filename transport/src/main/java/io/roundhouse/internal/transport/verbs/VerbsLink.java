package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A queue pair and its rings. Frames, blocks, chunks and credits are writes with immediate. */
final class VerbsLink implements Link {
  private enum State {
    NEW,
    CONNECTED,
    /** Broken, and the listener is still to hear of it. */
    FAILING,
    /** Failed or closed. */
    SILENT
  }

  private final VerbsPort port;
  private final int peer;
  private final QueuePair queuePair;
  private final NativeObjects resources;
  private final Poster sender;
  private final VerbsRing frames;
  private final PortInfo info;
  private final Endpoint local;

  /** The peer's end. Until the link is connected it holds this end, and nothing is posted. */
  private Endpoint remote;

  private State state = State.NEW;
  private volatile boolean closed;

  /** Held while another thread works on the queue pair, which must not be destroyed then. */
  private final ReentrantLock dialling = new ReentrantLock();

  private volatile boolean dialled;
  private @Nullable VerbsReads reads;

  /** Null where the port's links share their receives. */
  private @Nullable ReceiveQueue receives;

  VerbsLink(VerbsPort port, int peer, long epoch, PortInfo info, NativeObjects resources) {
    this.port = port;
    this.peer = peer;
    this.resources = resources;
    int ringBytes = port.options().ringBytes();
    Domain domain = port.domain().withCollectedMemory();
    Domain.Region in = domain.registerTarget(ringBytes, resources);
    Domain.Region out = domain.registerSource(ringBytes, resources);
    queuePair = port.createQueuePair(resources);
    sender = new Poster(queuePair, port.sizes().sendDepth(), port.request(), this::failLater);
    frames = new VerbsRing(sender, port.options().maxFrameBytes(), out, in);
    this.info = info;
    local =
        Endpoint.of(
            epoch,
            queuePair,
            info,
            port.reads(),
            new Endpoint.Target(in.memory().address(), in.remoteKey(), ringBytes, 1),
            port.slotTarget());
    remote = local;
  }

  QueuePair queuePair() {
    return queuePair;
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public long epoch() {
    return local.epoch();
  }

  @Override
  public LinkOffer offer() {
    return local.toOffer();
  }

  @Override
  public Runnable dial(LinkOffer offer) {
    if (state != State.NEW) {
      throw new TransportException("the link to rank " + peer + " is already connected or closed");
    }
    Endpoint other = Endpoint.from(offer);
    local.checkFits(other);
    port.sizes()
        .checkPiecesFit(port.address().name(), port.options(), local.maxMessageBytesTo(other));
    return () -> connectQueuePair(other);
  }

  private void connectQueuePair(Endpoint other) {
    dialling.lock();
    try (Arena arena = Arena.ofConfined()) {
      if (!closed && !dialled) {
        queuePair.connect(
            QueuePair.describe(info, local, other, port.options().settings().verbs(), arena));
        dialled = true;
      }
    } catch (VerbsException e) {
      throw cannotConnect(other, e);
    } finally {
      dialling.unlock();
    }
  }

  private TransportException cannotConnect(Endpoint other, VerbsException failure) {
    return new TransportException(
        "cannot connect %s (%s) to rank %d (%s): %s (check that the two ports reach each other)"
            .formatted(port.address().name(), local.gid(), peer, other.gid(), failure.getMessage()),
        failure.errno() == Constants.ETIMEDOUT
            ? TransportException.Blame.NETWORK
            : TransportException.Blame.OTHER);
  }

  @Override
  public void connect(LinkOffer offer) {
    dial(offer).run();
    remote = Endpoint.from(offer);
    try {
      receives = port.ownReceives(queuePair);
    } catch (VerbsException e) {
      throw cannotConnect(remote, e);
    }
    resources.onClose(queuePair::halt);
    Endpoint.Target ring = remote.ring();
    frames.connect(ring.address(), ring.key());
    reads = local.readsWith(remote) > 0 ? new VerbsReads(port, sender) : null;

    sender.start(local.maxMessageBytesTo(remote));
    state = State.CONNECTED;
  }

  @Override
  public MemorySegment outbox() {
    return frames.outbox();
  }

  @Override
  public MemorySegment inbox() {
    return frames.inbox();
  }

  @Override
  public long claimFrame(int length) {
    return frames.claim(length);
  }

  @Override
  public void postFrame() {
    frames.post();
  }

  @Override
  public void release(long position) {
    frames.handBack(position);
  }

  @Override
  public void forEachUnacknowledgedFrame(FrameVisitor visitor) {
    frames.forEachUnacknowledged(visitor);
  }

  @Override
  public boolean retainsChunks() {
    return true;
  }

  @Override
  public @Nullable Slot claimChunk(int grantedSlot) {
    return port.sendSlots().acquire();
  }

  @Override
  public boolean postChunk(Slot staged, int grantedSlot, int length) {
    Endpoint.Target slots = remote.slots();
    if (length < 1 || length > slots.bytes()) {
      throw new IllegalArgumentException(
          "a chunk of " + length + " bytes does not suit a slot of " + slots.bytes());
    }
    if (!sender.askForRoom(length)) {
      return false;
    }
    long target =
        slots.address() + (long) Objects.checkIndex(grantedSlot, slots.count()) * slots.bytes();
    int immediate = Immediate.of(Immediate.CHUNK, grantedSlot);
    sender.write(staged.memory().address(), port.sendKey(), target, slots.key(), length, immediate);
    return true;
  }

  @Override
  public void recycle(Slot staged) {
    port.sendSlots().release(staged);
  }

  @Override
  public @Nullable RemoteReads reads() {
    return reads;
  }

  /** Takes one of this link's completions, and returns how many events that counts as. */
  int onCompletion(long id, int status, int vendorError, int immediate, PortListener listener) {
    if (status != Constants.IBV_WC_SUCCESS || id == QueuePair.PROBE_ID) {
      if (state != State.SILENT) {
        fail(Completions.describeFailure(status, vendorError), listener);
      }
    } else if (state == State.CONNECTED || state == State.FAILING) {
      if (id != ReceiveQueue.REQUEST_ID) {
        return onSent(id, listener);
      }
      replaceReceive();
      onArrival(immediate, listener);
    }
    return 1;
  }

  private void replaceReceive() {
    if (receives != null) {
      receives.consumed();
      try {
        receives.refill();
      } catch (VerbsException e) {
        failLater(String.valueOf(e.getMessage()));
      }
    }
  }

  private int onSent(long id, PortListener listener) {
    boolean endsRead = sender.complete(id);
    if (endsRead) {
      listener.onRead(this);
    }
    frames.returnCredit();
    boolean givesRoom = sender.takeRefusal();
    if (givesRoom) {
      listener.onRoom(this);
    }
    return endsRead && givesRoom ? 2 : 1;
  }

  private void onArrival(int immediate, PortListener listener) {
    int value = Immediate.value(immediate);
    boolean valid =
        switch (Immediate.kind(immediate)) {
          case Immediate.FRAME -> frames.onArrival(this, value, listener);
          case Immediate.CHUNK -> onChunk(value, listener);
          case Immediate.FRAME_CREDIT -> frames.onCredit(this, immediate, listener);
          default -> false;
        };
    if (!valid) {
      fail("the peer broke the protocol with immediate 0x%08x".formatted(immediate), listener);
    }
  }

  private boolean onChunk(int slot, PortListener listener) {
    if (slot >= local.slots().count()) {
      return false;
    }
    listener.onChunk(this, slot);
    return true;
  }

  /** Refuses posts from now on, and has the next poll report why. */
  void failLater(String cause) {
    if (state == State.NEW || state == State.CONNECTED) {
      state = State.FAILING;
      sender.stop();
      port.defer(
          listener -> {
            fail(cause, listener);
            return 1;
          });
    }
  }

  private void fail(String cause, PortListener listener) {
    if (state != State.SILENT) {
      state = State.SILENT;
      sender.stop();
      listener.onFailure(this, cause);
    }
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      port.onClosed(peer);
    }
    state = State.SILENT;
    sender.stop();
    if (dialling.tryLock()) {
      dialling.unlock();
      resources.close();
    }
  }

  /** As {@link #close}, but waits for a dial that is under way. */
  void closeAtOnce() {
    dialling.lock();
    try {
      close();
    } finally {
      dialling.unlock();
    }
  }
}
