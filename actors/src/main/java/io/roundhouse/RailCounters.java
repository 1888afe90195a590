package io.roundhouse;

import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.observe.Counters.Kind;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** What one of this rank's rails had carried since the start, when {@link Rail#counters} ran. */
public final class RailCounters {
  private final long[] totals;

  RailCounters(Counters live) {
    totals = Arrays.stream(Kind.values()).mapToLong(live::get).toArray();
  }

  /**
   * Returns the payload handed to the rail. Data that a peer reads by zero copy is not included; it
   * counts as received on that peer.
   */
  public long bytesSent() {
    return totals[Kind.BYTES_SENT.ordinal()];
  }

  /** Returns the payload that has arrived. */
  public long bytesReceived() {
    return totals[Kind.BYTES_RECEIVED.ordinal()];
  }

  /** Returns the chunks of large messages that were staged for the rail. */
  public long chunksSent() {
    return totals[Kind.CHUNKS_SENT.ordinal()];
  }

  /** Returns the chunks of large messages that have arrived. */
  public long chunksReceived() {
    return totals[Kind.CHUNKS_RECEIVED.ordinal()];
  }

  /**
   * Returns how often sends had to wait, because a peer's ring buffer was full or the peer had too
   * many unreceived messages.
   */
  public long creditStalls() {
    return totals[Kind.CREDIT_STALLS.ordinal()];
  }

  /** Returns how many frames and chunks had to be sent again because a link on the rail failed. */
  public long retransmissions() {
    return totals[Kind.RETRANSMISSIONS.ordinal()];
  }

  /** Returns how often a working link on the rail failed while its peer was in the job. */
  public long failovers() {
    return totals[Kind.FAILOVERS.ordinal()];
  }

  @Override
  public String toString() {
    return Arrays.stream(Kind.values())
        .map(
            kind ->
                kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                    + " "
                    + totals[kind.ordinal()])
        .collect(Collectors.joining(", "));
  }
}
