package io.roundhouse.internal.peer;

import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Notice;

/**
 * Bounds what one traffic class may have unreceived between two ranks, in both directions. Credit
 * comes back in batches, as cumulative counts.
 */
public final class Credits {
  private static final int ENVELOPES_PER_BATCH = 1024;

  private final long envelopeLimit;
  private final long byteLimit;
  private final long envelopeBatch;
  private final long byteBatch;
  private long envelopesSent;
  private long bytesSent;
  private long envelopesCredited;
  private long bytesCredited;
  private long envelopesReceived;
  private long bytesReceived;
  private long envelopesAnnounced;
  private long bytesAnnounced;

  Credits(long envelopeLimit, long byteLimit) {
    this.envelopeLimit = envelopeLimit;
    this.byteLimit = byteLimit;
    envelopeBatch = Math.clamp(envelopeLimit / 256, 1, ENVELOPES_PER_BATCH);
    byteBatch = Math.max(1, byteLimit / 4);
  }

  boolean isUsed() {
    return envelopesSent + envelopesReceived > 0;
  }

  /** How many more envelopes may be sent. */
  public long envelopesLeft() {
    return envelopeLimit - (envelopesSent - envelopesCredited);
  }

  public boolean hasPayload(long bytes) {
    return bytesSent - bytesCredited + bytes <= byteLimit;
  }

  void spend(Envelope envelope) {
    envelopesSent++;
    bytesSent += envelope.inlineBytes();
  }

  public void onCredit(Notice.Credit credit) {
    envelopesCredited = credit.envelopes();
    bytesCredited = credit.bytes();
  }

  /** Counts a peer's message as received, and returns whether a batch of credit is due. */
  boolean receive(Envelope envelope) {
    envelopesReceived++;
    bytesReceived += envelope.inlineBytes();
    return envelopesReceived - envelopesAnnounced >= envelopeBatch
        || bytesReceived - bytesAnnounced >= byteBatch;
  }

  Notice.Credit announce(boolean collective) {
    envelopesAnnounced = envelopesReceived;
    bytesAnnounced = bytesReceived;
    return new Notice.Credit(collective, envelopesReceived, bytesReceived);
  }
}
