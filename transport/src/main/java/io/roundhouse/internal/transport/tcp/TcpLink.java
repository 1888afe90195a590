package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.InetAddresses;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Two connections to a peer, which the lower rank dials. Frames have their own, so that they never
 * wait behind chunks, and a whole window of chunks can lie in the kernel while the loop sleeps.
 */
final class TcpLink implements Link {
  static final int STREAMS = 2;

  private enum State {
    NEW,
    /** Posts are taken, and wait if the sockets are still to come. */
    CONNECTED,
    /** Broken, and the listener is still to hear of it. */
    FAILING,
    /** Failed or closed. */
    SILENT
  }

  private final TcpPort port;
  private final int peer;
  private final TcpOffer local;
  private final FrameStream frames;
  private final ChunkStream chunks;
  private final Connection frameConnection;
  private final Connection chunkConnection;
  private final List<Connection> connections;

  /** This end's own until it is connected; nothing is posted before that. */
  private TcpOffer remote;

  /** The port's count of polls when a frame was last posted, and whether any waits for the next. */
  long postedAtPoll = -1;

  boolean holdsFrames;

  private State state = State.NEW;
  private long roundTripNanos;
  private boolean closed;
  private boolean failedLocally;
  private String cause = "";

  TcpLink(TcpPort port, int peer, TcpOffer local) {
    this.port = port;
    this.peer = peer;
    this.local = local;
    remote = local;
    // The rings are still read after the link has closed.
    Arena arena = Arena.ofAuto();
    frames = new FrameStream(this, local.ringBytes(), arena);
    chunks = new ChunkStream(this, port.receiveSlots(), port.buffers(), arena);
    frameConnection = new Connection(this, frames, port.sockets());
    chunkConnection = new Connection(this, chunks, port.sockets());
    connections = List.of(frameConnection, chunkConnection);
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
    TcpOffer theirs = TcpOffer.from(offer);
    local.requireFits(theirs, peer);
    remote = theirs;
    state = State.CONNECTED;
    try {
      if (dials()) {
        dial();
      } else {
        port.expectCalls();
        connections.forEach(Connection::start);
      }
    } catch (TransportException e) {
      fail("cannot connect: " + e.getMessage(), e.isLocal());
    }
  }

  private boolean dials() {
    return port.options().rank() < peer;
  }

  private void dial() {
    PortOptions options = port.options();
    for (int stream = 0; stream < STREAMS; stream++) {
      Handshake handshake = Handshake.ofCaller(options.secret(), options.rank(), peer);
      TcpSocket socket = port.dial(remote.endpoint());
      connections
          .get(stream)
          .dial(Greeting.ofCaller(socket, port.sockets(), handshake, epoch(), stream));
    }
  }

  /** Takes over a proven connection, or returns false if this link is not waiting for it. */
  boolean adopt(Greeting greeting) {
    int stream = greeting.stream();
    boolean awaited = state != State.SILENT && !dials() && greeting.epoch() == epoch();
    if (!awaited || stream < 0 || stream >= STREAMS || connections.get(stream).hasSocket()) {
      return false;
    }
    connections.get(stream).hold(greeting.socket());
    if (state == State.CONNECTED) {
      connections.get(stream).start();
    }
    return true;
  }

  /** Whether it is connected and its sockets are still to come. */
  boolean isIncomplete() {
    return state == State.CONNECTED
        && !(frameConnection.isFlowing() && chunkConnection.isFlowing());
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
    long offset = frames.claim(length);
    return state == State.CONNECTED ? offset : NO_ROOM;
  }

  @Override
  public void postFrame() {
    port.onPosted(this, frames.commit());
  }

  @Override
  public void release(long position) {
    if (frames.release(position)) {
      frameConnection.flush();
    }
  }

  void writeFrames() {
    frameConnection.flush();
  }

  @Override
  public long roundTripNanos() {
    if (roundTripNanos == 0) {
      roundTripNanos = frameConnection.roundTripNanos();
    }
    return roundTripNanos;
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
  public boolean reachesArrays() {
    return true;
  }

  @Override
  public @Nullable Slot claimChunk(int grantedSlot) {
    return port.sendSlots().acquire();
  }

  @Override
  public boolean postChunk(Slot staged, int grantedSlot, int length) {
    if (state != State.CONNECTED) {
      return false;
    }
    Objects.checkIndex(grantedSlot, remote.slots());
    if (length < 1 || length > remote.slotBytes()) {
      throw new IllegalArgumentException(
          "a chunk of " + length + " bytes does not suit a slot of " + remote.slotBytes());
    }
    chunks.enqueue(staged, grantedSlot, length);
    chunkConnection.flush();
    return true;
  }

  @Override
  public void recycle(Slot staged) {
    port.sendSlots().release(staged);
  }

  /** Tries its sockets without asking which are ready. */
  int attend(PortListener listener, boolean expectsChunks) {
    int done = frameConnection.onReady(listener);
    return expectsChunks ? done + chunkConnection.onReady(listener) : done;
  }

  void beforeSleep() {
    chunkConnection.wakeFrom(chunks.missingBytes());
  }

  /** Refuses posts from now on, and has the port {@link #reportFailure}. */
  void fail(String why) {
    fail(why, false);
  }

  void fail(String why, boolean locally) {
    if (state == State.CONNECTED) {
      failedLocally = locally;
      state = State.FAILING;
      cause = InetAddresses.describe(remote.endpoint()) + ": " + why;
      port.noteFailing(this);
    }
  }

  /** Reports more of what had arrived or, once there is none, the failure. Returns at least 1. */
  int reportFailure(PortListener listener) {
    int arrived = frameConnection.read(listener) + chunkConnection.read(listener);
    if (arrived > 0) {
      return arrived;
    }
    silence();
    if (failedLocally) {
      listener.onShortage(this, cause);
    } else {
      listener.onFailure(this, cause);
    }
    return 1;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    if (holdsFrames) {
      writeFrames();
    }
    closed = true;
    silence();
    port.forget(this);
  }

  private void silence() {
    state = State.SILENT;
    connections.forEach(Connection::close);
    port.noteSilent(this);
  }
}
