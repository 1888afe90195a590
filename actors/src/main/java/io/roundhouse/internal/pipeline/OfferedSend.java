package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A large send as one copy actor knows it, with what that has copied and has yet to report. */
final class OfferedSend {
  /** Reports show the watchdog that the send moves, so they need not be frequent. */
  private static final long REPORT_NANOS = 10_000_000;

  final CopyActor.Offer offer;

  Span source;

  /**
   * The bytes of its chunks that are posted straight from its array, and may still be read there.
   */
  long onLoan;

  boolean withdrawn;

  private long copied;
  private long reportedNanos;
  private long bytes;
  private long advertisedBytes;
  private int chunks;

  OfferedSend(CopyActor.Offer offer, long now) {
    this.offer = offer;
    source = offer.source();
    reportedNanos = now;
  }

  /** Copies the granted chunk behind the slot's header, and returns the fault if that fails. */
  @Nullable Fault read(Grant grant, MemorySegment slot) {
    try {
      Objects.checkFromIndexSize(grant.offset(), grant.length(), source.bytes());
      source.read(grant.offset(), slot, ChunkHeader.BYTES, grant.length());
    } catch (RuntimeException | Error e) {
      return Fault.unreadable(e);
    }
    count(grant);
    return null;
  }

  /** Has the slot's link read the chunk straight from the array, and returns false if it cannot. */
  boolean lend(Grant grant, Slot slot) {
    if (grant.length() >= Slot.LEAST_DIVERTED_BYTES
        && !grant.advertised()
        && grant.offset() <= source.bytes() - grant.length()) {
      slot.divert(source.inArray(grant.offset(), grant.length()));
    }
    onLoan += slot.diversion() == null ? 0 : grant.length();
    return slot.diversion() != null;
  }

  void onRepaid(Grant grant) {
    onLoan -= grant.length();
    count(grant);
  }

  /** Whether its loans may be all that keeps the send from ending. */
  boolean mayAwaitOnlyLoans() {
    return onLoan > 0 && (offer.striped() || copied + onLoan >= offer.source().bytes());
  }

  private void count(Grant grant) {
    chunks++;
    copied += grant.length();
    bytes += grant.length();
    advertisedBytes += grant.advertised() ? grant.length() : 0;
  }

  /** Whether the last chunk may have ended the send, or the last report is old. */
  boolean isReportDue(long now) {
    return offer.striped()
        || copied >= offer.source().bytes()
        || now - reportedNanos >= REPORT_NANOS;
  }

  ChunkReport.Filled report(int rail, @Nullable Fault fault, long now) {
    ChunkReport.Filled report =
        new ChunkReport.Filled(
            offer.peer(), rail, offer.message(), chunks, bytes, advertisedBytes, fault);
    chunks = 0;
    bytes = 0;
    advertisedBytes = 0;
    reportedNanos = now;
    return report;
  }
}
