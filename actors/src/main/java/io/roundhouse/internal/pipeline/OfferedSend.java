package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A large send as one copy actor knows it, with what that has copied and has yet to report. */
final class OfferedSend implements ChunkSource {
  /** Reports show the watchdog that the send moves, so they need not be frequent. */
  private static final long REPORT_NANOS = 10_000_000;

  final CopyActor.Offer offer;

  Extent source;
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

  @Override
  public @Nullable Fault read(Grant grant, MemorySegment slot) {

    try {
      Objects.checkFromIndexSize(grant.offset(), grant.length(), source.bytes());
      source.span().read(source.offset() + grant.offset(), slot, ChunkHeader.BYTES, grant.length());
    } catch (RuntimeException | Error e) {
      return Fault.unreadable(e);
    }
    chunks++;
    copied += grant.length();
    bytes += grant.length();
    advertisedBytes += grant.advertised() ? grant.length() : 0;
    return null;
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
