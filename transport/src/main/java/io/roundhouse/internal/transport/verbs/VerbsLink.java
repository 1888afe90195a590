package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Errno;
import io.roundhouse.internal.transport.ring.RingReader;
import io.roundhouse.internal.transport.ring.RingWriter;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue pair and its two rings. Frames, chunks and credits are all writes with immediate. */
final class VerbsLink implements Link {
  /** Chunks and credits leave the last send slot alone: a claimed frame may be counting on it. */
  private static final int SLOTS_KEPT_FOR_FRAMES = 1;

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
  private final Resources resources;
  private final Domain.Region outbox;
  private final MemorySegment inbox;
  private final RingWriter writer;
  private final RingReader reader;
  private final SendQueue sendQueue;
  private final WriteRequest request;
  private final int gidIndex;
  private final Endpoint local;

  /** This end itself until it is connected; nothing is posted before that. */
  private Endpoint remote;

  private State state = State.NEW;
  private boolean awaitsSendSlot;
  private boolean awaitsCredit;

  VerbsLink(VerbsPort port, int peer, long epoch, PortInfo info, Resources resources) {
    this.port = port;
    this.peer = peer;
    this.resources = resources;
    int ringBytes = port.options().ringBytes();
    Domain domain = port.domain().withCollectedMemory();
    Domain.Region ring = domain.registerTarget(ringBytes, resources);
    inbox = ring.memory();
    outbox = domain.registerSource(ringBytes, resources);
    writer = new RingWriter(outbox.memory());
    reader = new RingReader(ringBytes);
    sendQueue = new SendQueue(port.sendDepth());
    request = port.request();
    queuePair = port.createQueuePair(resources);
    gidIndex = info.source().index();
    local =
        Endpoint.of(
            epoch,
            queuePair,
            info,
            new Endpoint.Target(inbox.address(), ring.remoteKey(), ringBytes, 1),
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
  public void connect(LinkOffer offer) {
    if (state != State.NEW) {
      throw new TransportException("the link to rank " + peer + " is already connected or closed");
    }
    remote = Endpoint.from(offer);
    local.checkFits(remote);
    try {
      queuePair.connect(port.number(), gidIndex, local, remote);
    } catch (VerbsException e) {
      throw new TransportException(
          "cannot connect %s (%s) to rank %d (%s): %s (check that the two ports reach each other)"
              .formatted(port.address().name(), local.gid(), peer, remote.gid(), e.getMessage()),
          e);
    }
    resources.onClose(queuePair::halt);
    state = State.CONNECTED;
  }

  @Override
  public MemorySegment outbox() {
    return outbox.memory();
  }

  @Override
  public MemorySegment inbox() {
    return inbox;
  }

  @Override
  public long claimFrame(int length) {
    long offset = writer.claim(length);
    if (offset == NO_ROOM) {
      awaitsCredit = true;
      return NO_ROOM;
    }
    return hasSendSlot(0) ? offset : NO_ROOM;
  }

  @Override
  public void postFrame() {
    long offset = writer.claimedOffset();
    int length = writer.commit();
    if (state == State.CONNECTED) {
      request.from(outbox.memory().address() + offset, length, outbox.localKey());
      request.to(remote.ring(), offset);
      post(inlineFlag(length), Immediate.frame(length));
    }
  }

  @Override
  public void release(long position) {
    reader.release(position);
    returnCredit();
  }

  /** A credit that finds the send queue full goes first when a completion frees it. */
  private void returnCredit() {
    if (state == State.CONNECTED
        && reader.owesCredit()
        && sendQueue.free() > SLOTS_KEPT_FOR_FRAMES) {
      request.fromNothing();
      request.to(remote.ring(), 0);
      post(0, Immediate.credit(reader.takeCredit()));
    }
  }

  @Override
  public void forEachUnacknowledgedFrame(FrameVisitor visitor) {
    writer.forEachUnacknowledged((offset, length, _) -> visitor.visit(outbox(), offset, length));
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
    if (!hasSendSlot(SLOTS_KEPT_FOR_FRAMES)) {
      return false;
    }
    Endpoint.Target slots = remote.slots();
    Objects.checkIndex(grantedSlot, slots.count());
    if (length < 1 || length > slots.bytes()) {
      throw new IllegalArgumentException(
          "a chunk of " + length + " bytes does not suit a slot of " + slots.bytes());
    }
    request.from(staged.memory().address(), length, port.sendKey());
    request.to(slots, (long) grantedSlot * slots.bytes());
    post(inlineFlag(length), Immediate.chunk(grantedSlot));
    return true;
  }

  @Override
  public void recycle(Slot staged) {
    port.sendSlots().release(staged);
  }

  private boolean hasSendSlot(int kept) {
    if (sendQueue.free() <= kept) {
      awaitsSendSlot = true;
      return false;
    }
    return state == State.CONNECTED;
  }

  private int inlineFlag(int length) {
    return length <= queuePair.inlineBytes() ? Constants.IBV_SEND_INLINE : 0;
  }

  private void post(int flags, int immediate) {
    int signal = sendQueue.take() ? Constants.IBV_SEND_SIGNALED : 0;
    int errno = request.post(queuePair, sendQueue.lastId(), flags | signal, immediate);
    if (errno != 0) {
      failLater("ibv_post_send failed: " + Errno.describe(errno));
    }
  }

  /** Takes one of this link's completions. */
  void onCompletion(long id, int status, int vendorError, int immediate, PortListener listener) {
    if (status != Constants.IBV_WC_SUCCESS || id == QueuePair.PROBE_ID) {
      if (state != State.SILENT) {
        fail(describe(status, vendorError), listener);
      }
    } else if (state == State.CONNECTED || state == State.FAILING) {
      if (id == ReceiveQueue.REQUEST_ID) {
        onArrival(immediate, listener);
      } else {
        onSent(id, listener);
      }
    }
  }

  private void onSent(long id, PortListener listener) {
    sendQueue.complete(id);
    returnCredit();
    if (awaitsSendSlot) {
      awaitsSendSlot = false;
      listener.onRoom(this);
    }
  }

  private void onArrival(int immediate, PortListener listener) {
    int value = Immediate.value(immediate);
    int kind = Immediate.kind(immediate);
    long offset = kind == Immediate.FRAME ? reader.accept(value) : RingReader.OVERRUN;
    if (offset != RingReader.OVERRUN) {
      listener.onFrame(this, offset, value, reader.position());
    } else if (kind == Immediate.CHUNK && value < local.slots().count()) {
      listener.onChunk(this, value);
    } else if (kind == Immediate.CREDIT
        && writer.credit(Immediate.position(immediate, writer.credited()))) {
      if (awaitsCredit) {
        awaitsCredit = false;
        listener.onRoom(this);
      }
    } else {
      fail("the peer broke the protocol with immediate 0x%08x".formatted(immediate), listener);
    }
  }

  private static String describe(int status, int vendorError) {
    String meaning =
        switch (status) {
          case Constants.IBV_WC_RETRY_EXC_ERR -> "the peer does not answer";
          case Constants.IBV_WC_SUCCESS, Constants.IBV_WC_WR_FLUSH_ERR -> "the queue pair broke";
          default -> "a transfer failed";
        };
    return "%s: %s (status %d, vendor error 0x%x)"
        .formatted(meaning, Verbs.IBV_WC_STATUS_STR.callForString(status), status, vendorError);
  }

  /** Refuses posts from now on, and has the next poll report why. */
  void failLater(String cause) {
    if (state == State.NEW || state == State.CONNECTED) {
      state = State.FAILING;
      port.defer(listener -> fail(cause, listener));
    }
  }

  private void fail(String cause, PortListener listener) {
    if (state != State.SILENT) {
      state = State.SILENT;
      listener.onFailure(this, cause);
    }
  }

  @Override
  public void close() {
    state = State.SILENT;
    resources.close();
  }
}
