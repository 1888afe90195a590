package io.roundhouse.internal.peer;

/**
 * The part of a rank's room for unreceived messages that is not shared out. It is lent to the peers
 * that fill their own share.
 */
public final class Loans {
  final long mostForOne;
  private long left;

  public Loans(long envelopes, long mostForOne) {
    left = envelopes;
    this.mostForOne = mostForOne;
  }

  long take(long wanted) {
    long taken = Math.min(wanted, left);
    left -= taken;
    return taken;
  }

  void giveOneBack() {
    left++;
  }
}
