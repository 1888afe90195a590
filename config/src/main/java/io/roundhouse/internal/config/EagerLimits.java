package io.roundhouse.internal.config;

/**
 * What a transport's rings carry.
 *
 * @param assured up to here, a message goes eagerly on every link
 * @param most up to here it may, on a link where waiting for a grant would cost more than copying
 */
public record EagerLimits(int ringSize, int assured, int most) {
  static final int ENVELOPE_ALLOWANCE = 256;
  static final int ENVELOPES_IN_RING = 4;

  private static final int MOST_RANKS_WITH_ROOMY_RINGS = 32;
  private static final int ROOMY_RING = 256 << 10;
  private static final int ROOMY_LIMIT = 60 << 10;
  private static final int LARGEST_TCP_RING = 4 << 20;

  /** What all rings of a TCP rail may take together, in each direction. */
  private static final int TCP_RINGS = 16 << 20;

  /** The system calls of an envelope, a grant and an acknowledgement. */
  private static final long HANDSHAKE_NANOS = 25_000;

  /** An eager message is copied into one ring and out of another, while the wire waits. */
  private static final long COPIED_BYTES_PER_NANO = 16;

  static EagerLimits of(Settings.Messages messages, String transport, int ranks) {
    int ring = messages.ringSize();
    int limit = messages.eagerLimit();
    boolean isTcp = transport.equals("tcp");
    boolean isMemory = transport.equals("shm") || transport.equals(Settings.IN_PROCESS);
    if (messages.isRingSet() || !(isTcp || (isMemory && ranks <= MOST_RANKS_WITH_ROOMY_RINGS))) {
      return new EagerLimits(ring, limit, limit);
    }
    if (isMemory) {
      limit = messages.isEagerLimitSet() ? limit : ROOMY_LIMIT;
      return new EagerLimits(Math.max(ring, ROOMY_RING), limit, limit);
    }
    ring = Math.max(ring, Math.min(LARGEST_TCP_RING, Integer.highestOneBit(TCP_RINGS / ranks)));
    return new EagerLimits(ring, limit, messages.isEagerLimitSet() ? limit : fitting(ring));
  }

  static int fitting(int ringSize) {
    return ringSize / ENVELOPES_IN_RING - ENVELOPE_ALLOWANCE;
  }

  /**
   * The size at which an eager message's copies take as long as a large message's handshake.
   *
   * @param unstripedNanosPerByte what it loses besides, because it takes only one of the rails
   */
  public int after(long roundTripNanos, double unstripedNanosPerByte) {
    double nanosPerByte = 1.0 / COPIED_BYTES_PER_NANO + unstripedNanosPerByte;
    return Math.clamp((long) ((HANDSHAKE_NANOS + roundTripNanos) / nanosPerByte), assured, most);
  }
}
