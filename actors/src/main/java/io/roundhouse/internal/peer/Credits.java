package io.roundhouse.internal.peer;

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

  /** How far messages above the assured eager limit have widened the limit on bytes. */
  private long widened;

  private long envelopesSent;
  private long bytesSent;
  private long envelopesCredited;
  private long bytesCredited;
  private long envelopesReceived;
  private long bytesReceived;
  private long envelopesAnnounced;
  private long bytesAnnounced;

  private final Loans loans;
  private long stored;
  private long loan;

  Credits(long envelopeLimit, long byteLimit, Loans loans) {
    this.loans = loans;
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

  /**
   * Messages above the assured limit get half as much room again, so that they never take that of
   * the messages which a program may count on.
   */
  public boolean allowsEager(long bytes, boolean isAssured) {
    long room = isAssured ? byteLimit + widened : byteLimit / 2;
    return envelopesLeft() > 0 && bytesSent - bytesCredited + bytes <= room;
  }

  /** For a message above the assured limit, beside {@link #spend}. */
  public void widen(long inlineBytes) {
    widened = Math.min(widened + inlineBytes, byteLimit / 2);
  }

  public void spend(long inlineBytes) {
    envelopesSent++;
    bytesSent += inlineBytes;
  }

  public void onCredit(Notice.Credit credit) {
    envelopesCredited = credit.envelopes();
    bytesCredited = credit.bytes();
  }

  /** Counts a peer's message as received, and returns whether a batch of credit is due. */
  boolean receive(long inlineBytes) {
    envelopesReceived++;
    // The peer's credit never goes back, so a loan is repaid by giving none for a message.
    if (loan > 0 && 4 * stored < envelopeLimit + loan) {
      loan--;
      loans.giveOneBack();
    }
    bytesReceived += inlineBytes;
    return envelopesReceived - envelopesAnnounced >= envelopeBatch
        || bytesReceived - bytesAnnounced >= byteBatch;
  }

  Notice.Credit announce(boolean collective) {
    envelopesAnnounced = envelopesReceived;
    bytesAnnounced = bytesReceived;
    return new Notice.Credit(collective, envelopesReceived + loan, bytesReceived);
  }

  /** Counts a message that waits for its receive, and returns whether the peer gets more credit. */
  boolean onStored() {
    long allowed = envelopeLimit + loan;
    long more =
        2 * ++stored < allowed ? 0 : loans.take(Math.min(allowed, loans.mostForOne - allowed));
    loan += more;
    return more > 0;
  }

  public void onUnstored() {
    stored--;
  }
}
