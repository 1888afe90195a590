package io.roundhouse.internal.matching;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What waits for another rank, and since when. Only sweeps read the clock, so an operation that
 * ends between two of them pays nothing. A matched transfer waits only while no chunk moves between
 * its two ranks.
 */
final class Waits {
  static final long UNSEEN = Long.MIN_VALUE;

  /**
   * A send, receive or probe that waits.
   *
   * @param peer a member of the group, or {@link Entry#ANY}
   * @param transfer its {@code toString} names it
   */
  record Wait(
      Group group,
      int peer,
      long tag,
      @Nullable Call call,
      long sinceNanos,
      Object transfer,
      String remark) {
    String describe() {
      return call != null ? call.describe(tag, group) : transfer + remark;
    }
  }

  /**
   * What a walk has found.
   *
   * @param picked the longest wait comes first
   * @param earliestNanos since when anything has waited, picked or not
   */
  record Found(List<Wait> picked, long earliestNanos) {}

  /** Picks waits before anything is allocated for them, as there may be millions. */
  interface Filter {
    boolean test(boolean collective, long sinceNanos);
  }

  private static final String NO_CREDIT = ", past roundhouse.messages.unexpected-envelopes";
  private static final String NO_ROOM = ", for room in the receiver's ring";
  private static final String MATCHED = ", which has matched";

  private final Peers peers;
  private final Receiver receiver;

  Waits(Peers peers, Receiver receiver) {
    this.peers = peers;
    this.receiver = receiver;
  }

  /** The longest wait comes first. */
  List<Wait> all(long now) {
    return walk(now, (_, _) -> true).picked();
  }

  /** The ranks that are waited for get watched. */
  Found walk(long now, Filter filter) {
    Listing listing = new Listing(now, filter);
    receiver.forEachWaiting(wanted -> listing.add(wanted, wanted.source, false, ""));
    receiver.forEachOwnSend(send -> listing.add(send, false, ""));
    boolean anyMoved = peers.known().stream().anyMatch(peer -> peer.chunksMoved);
    for (Peer peer : List.copyOf(peers.known())) {
      boolean moved = peer.chunksMoved;
      peer.chunksMoved = false;
      for (Inbound receive : peer.matched.values()) {
        listing.add(
            receive,
            receive.matched().source(),
            (receive.inTurns && receive.pulls == 0) ? anyMoved : moved,
            MATCHED);
      }
      for (Outbound send : peer.offered.values()) {
        // Only its receiver knows whether others are having their turn.
        boolean awaitsTurn = send.inTurns && !peer.isHostLocal();
        listing.add(send, send.matched && (moved || awaitsTurn), send.matched ? MATCHED : "");
      }
      peer.credits(false).stalled.forEach(send -> listing.add(send, false, NO_CREDIT));
      peer.credits(true).stalled.forEach(send -> listing.add(send, false, NO_CREDIT));
      if (peer.stuckEager == null || !peer.stuckEager.waitsForRoomAt(peer.rank)) {
        peer.stuckEager = peer.latestEager;
        peer.latestEager = null;
      }
      if (peer.stuckEager != null && peer.stuckEager.waitsForRoomAt(peer.rank)) {
        listing.add(peer.stuckEager, false, NO_ROOM);
      }
    }
    listing.waits.sort(Comparator.comparingLong(wait -> wait.sinceNanos() - now));
    return new Found(listing.waits, listing.earliestNanos);
  }

  private final class Listing {
    final List<Wait> waits = new ArrayList<>();
    long earliestNanos;
    private final long now;
    private final Filter filter;

    Listing(long now, Filter filter) {
      this.now = now;
      this.filter = filter;
      earliestNanos = now;
    }

    void add(Wanted wanted, int source, boolean moved, String remark) {
      long since = moved || wanted.sinceNanos == UNSEEN ? now : wanted.sinceNanos;
      wanted.sinceNanos = since;
      note(wanted.group, source, since);
      if (filter.test(wanted.call != null, since)) {
        waits.add(new Wait(wanted.group, source, wanted.tag, wanted.call, since, wanted, remark));
      }
    }

    void add(Outbound send, boolean moved, String remark) {
      long since = moved || send.sinceNanos == UNSEEN ? now : send.sinceNanos;
      send.sinceNanos = since;
      note(send.group, send.destination, since);
      if (filter.test(send.call != null, since)) {
        waits.add(new Wait(send.group, send.destination, send.tag, send.call, since, send, remark));
      }
    }

    private void note(Group group, int member, long since) {
      if (since - earliestNanos < 0) {
        earliestNanos = since;
      }
      if (member != Entry.ANY) {
        peers.get(group.worldRank(member)).active = true;
      }
    }
  }
}
