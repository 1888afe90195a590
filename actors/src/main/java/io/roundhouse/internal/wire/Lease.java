package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a zero-copy message lies in its sender's registered memory, for each rail that leads there.
 * It stays there until the receiver is done with the message or has rejected it.
 *
 * <pre>for each rail: 0 address | 8 key | 12 rail</pre>
 *
 * @param revocable whether the send has a deadline, so that the receiver must ask whether it read
 *     in time
 */
public record Lease(List<Place> places, boolean revocable) {
  static final int PLACE_BYTES = 16;

  private static final int KEY = 8;
  private static final int RAIL = 12;

  /** The message's first byte, as seen through one of the sender's rails. */
  public record Place(int rail, long address, int key) {}

  static Lease read(FrameMemory ring, int start, int length, int count, boolean revocable) {
    Frames.requireWhole("a lease", length, (long) count * PLACE_BYTES);
    List<Place> places = new ArrayList<>(count);
    for (int at = start; places.size() < count; at += PLACE_BYTES) {
      places.add(new Place(ring.getInt(at + RAIL), ring.getLong(at), ring.getInt(at + KEY)));
    }
    return new Lease(places, revocable);
  }

  /** For a buffer that is lent within a JVM. */
  public static Lease ofLoan(int shelf, long number) {
    return new Lease(List.of(new Place(0, number, shelf)), false);
  }

  /** Whether an envelope can list so many places. */
  public static boolean fits(int places, int maxFrameBytes) {
    return places <= Byte.MAX_VALUE
        && Envelope.LONGEST_HEADER_BYTES + places * PLACE_BYTES <= maxFrameBytes;
  }

  public Place on(int sendersRail) {
    for (Place place : places) {
      if (place.rail() == sendersRail) {
        return place;
      }
    }
    throw new IllegalStateException(this + " has no place on rail " + sendersRail);
  }

  int bytes() {
    return places.size() * PLACE_BYTES;
  }

  void writeTo(FrameMemory ring, int start) {
    int at = start;
    for (Place place : places) {
      ring.putLong(at, place.address());
      ring.putInt(at + KEY, place.key());
      ring.putInt(at + RAIL, place.rail());
      at += PLACE_BYTES;
    }
  }
}
