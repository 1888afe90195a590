package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A reliable connection to one peer on one port, with two kinds of traffic. <em>Frames</em> are
 * small and go through a ring for this peer. <em>Chunks</em> are large and go into a slot that the
 * peer granted. Each kind keeps its order; nothing is promised between the two.
 *
 * <p>Both ends swap {@link #offer}s and {@link #connect}. An end posts only once it knows that the
 * other has connected. After a failure, posts are accepted or refused but never throw.
 */
public interface Link extends AutoCloseable {
  long NO_ROOM = -1;

  /** What grants and arrivals call the {@link #spareSlot}. */
  int SPARE_SLOT = (1 << 24) - 1;

  /** Sees one frame where it was written. */
  @FunctionalInterface
  interface FrameVisitor {
    void visit(MemorySegment outbox, long offset, int length);
  }

  int peer();

  long epoch();

  /** What the other end needs in order to connect. Its descriptors stay this link's own. */
  LinkOffer offer();

  /**
   * Returns the part of connecting that may block, or null if there is none. Any thread may run it
   * before {@link #connect}, and again after a failure that {@linkplain
   * TransportException.Blame#NETWORK blames the network}. A link that is closed while it runs must
   * be closed again afterwards. Such a link's offer has no descriptors.
   *
   * @throws TransportException if the ends do not fit together
   */
  default @Nullable Runnable dial(LinkOffer remote) {
    return null;
  }

  /**
   * Connects to the other end. The offer's descriptors stay the caller's to close.
   *
   * @throws TransportException if the ends do not fit together
   */
  void connect(LinkOffer remote);

  /** The native memory that frames are written in. Fixed once connected. */
  MemorySegment outbox();

  /** The native memory that frames arrive in. Fixed once connected. */
  MemorySegment inbox();

  /**
   * Finds room for a frame of 1 to {@link PortOptions#maxFrameBytes} bytes. A claim that is not
   * posted is forgotten at the next one.
   *
   * @return its offset in {@link #outbox}, a multiple of 8, or {@link #NO_ROOM}
   */
  long claimFrame(int length);

  /** Sends the frame just claimed, at the latest when the port is next polled or armed. */
  void postFrame();

  /**
   * Acknowledges all arrived frames up to a position, which gives their room back to the sender as
   * credit. Each call may cost a message, so callers release a quarter of the ring at a time, and
   * less may go untold. The sender never runs out of room for good while less than that is
   * unreleased.
   */
  void release(long position);

  /**
   * Visits every posted frame whose release has not been heard of, oldest first, so that it can be
   * sent another way. This also works before {@link #connect} and after {@link #close}. Shared
   * memory loses nothing, and visits nothing.
   */
  void forEachUnacknowledgedFrame(FrameVisitor visitor);

  /**
   * Whether chunks are staged in the port's own memory and must be kept until the peer has
   * acknowledged them. If not, they are staged straight into the granted slot.
   */
  boolean retainsChunks();

  /**
   * Returns the slot in which to stage a chunk for the peer's granted slot, or null while the port
   * has none. There is no {@link PortListener#onRoom} for this: room comes from {@link #recycle}.
   */
  @Nullable Slot claimChunk(int grantedSlot);

  /** Sends the first {@code length} (at least 1) bytes of a claimed slot; false means no room. */
  boolean postChunk(Slot staged, int grantedSlot, int length);

  /** Gives back a claimed slot once the peer has its chunk, or this link is closed. */
  void recycle(Slot staged);

  /**
   * A pool of one receive slot that is this link's alone, or null. It is for links whose granted
   * slots cannot be taken back from a silent peer, so that such peers do not hold up the others.
   */
  default @Nullable SlotPool spareSlot() {
    return null;
  }

  /** The shortest round trip that the transport has seen so far, or 0 if it does not say. */
  default long roundTripNanos() {
    return 0;
  }

  /** Whether its slots may be {@linkplain Slot#divert diverted}. */
  default boolean reachesArrays() {
    return false;
  }

  /** Null where the peer's memory cannot be read. Fixed once connected. */
  default @Nullable RemoteReads reads() {
    return null;
  }

  /** Whether {@link #close} has been called. */
  boolean isClosed();

  /**
   * Stops all traffic: afterwards the device neither reads nor writes memory for this link, and
   * nothing more is reported on it. {@link #inbox} and slots stay readable until the device closes.
   * Where chunks are not retained, a live peer may still fill the slots that it was granted.
   */
  @Override
  void close();
}
