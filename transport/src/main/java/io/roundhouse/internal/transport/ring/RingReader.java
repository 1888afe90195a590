package io.roundhouse.internal.transport.ring;

/** The receiver's cursors: what has arrived, what is released, and what the sender was told. */
public final class RingReader {
  public static final long OVERRUN = -1;

  private final RingLayout layout;
  private long arrived;
  private long released;
  private long credited;

  public RingReader(int capacity) {
    this.layout = new RingLayout(capacity);
  }

  /** Returns the next frame's offset, or {@link #OVERRUN} if the sender had no right to send it. */
  public long accept(int length) {
    if (!layout.admits(length)) {
      return OVERRUN;
    }
    long start = layout.start(arrived, length);
    long end = layout.end(start, length);
    if (end - credited > layout.capacity()) {
      return OVERRUN;
    }
    arrived = end;
    return layout.frameOffset(start);
  }

  /** The end of the last accepted frame. */
  public long position() {
    return arrived;
  }

  /** Releases the frames up to one's end. An earlier position than before changes nothing. */
  public void release(long position) {
    if (position > arrived) {
      throw new IllegalArgumentException(
          "cannot release up to " + position + ": frames have arrived up to " + arrived);
    }
    released = Math.max(released, position);
  }

  /** The position up to which the ring may be written. */
  public long freeUpTo() {
    return released + layout.capacity();
  }

  public boolean owesCredit() {
    return released != credited;
  }

  /** How much is released that the sender has not been told of. */
  public long owedCredit() {
    return released - credited;
  }

  /** Returns the position to tell the sender. It covers all releases so far. */
  public long takeCredit() {
    credited = released;
    return credited;
  }
}
