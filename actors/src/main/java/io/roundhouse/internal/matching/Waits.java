package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What waits for another rank's call, and since when. Only sweeps read the clock, so an operation
 * that ends between two of them pays nothing.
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
      boolean lacksCredit) {

    String describe() {
      if (call != null) {
        return "%s #%d on %s".formatted(call.name(), (tag & Call.COUNT_MASK) + 1, group.name());
      }
      return transfer + (lacksCredit ? ", past roundhouse.messages.unexpected-envelopes" : "");
    }
  }

  private final Peers peers;
  private final Sender sender;
  private final Receiver receiver;
  private final Optional<Duration> deadline;

  Waits(Peers peers, Sender sender, Receiver receiver, Optional<Duration> deadline) {
    this.peers = peers;
    this.sender = sender;
    this.receiver = receiver;
    this.deadline = deadline;
  }

  /** The longest wait comes first. The ranks that are waited for get watched. */
  List<Wait> list(long now) {
    List<Wait> waits = new ArrayList<>();
    for (Wanted wanted : receiver.waiting()) {
      wanted.sinceNanos = wanted.sinceNanos == UNSEEN ? now : wanted.sinceNanos;
      waits.add(
          new Wait(
              wanted.group,
              wanted.source,
              wanted.tag,
              wanted.call,
              wanted.sinceNanos,
              wanted,
              false));
    }
    for (Peer peer : peers.known()) {
      peer.offered.values().forEach(send -> waits.add(of(send, now, false)));
      peer.credits(false).stalled.forEach(send -> waits.add(of(send, now, true)));
      peer.credits(true).stalled.forEach(send -> waits.add(of(send, now, true)));
    }
    for (Wait wait : waits) {
      if (wait.peer() != Entry.ANY) {
        peers.get(wait.group().worldRank(wait.peer())).active = true;
      }
    }
    waits.sort(Comparator.comparingLong(wait -> wait.sinceNanos() - now));
    return waits;
  }

  /** Takes what {@link #list} has just returned. */
  void failOverdue(List<Wait> waits, long now) {
    if (deadline.isEmpty() || waits.isEmpty() || !isOverdue(waits.getFirst().sinceNanos(), now)) {
      return;
    }
    receiver.failWaiting(
        wanted -> isOverdue(wanted.sinceNanos, now) ? timedOut(wanted.group, wanted.source) : null);
    for (Peer peer : peers.known()) {
      // A receiver may be reading a lent buffer, which only its word gives back.
      sender.fail(
          peer,
          send ->
              send.lent == null && !send.matched && isOverdue(send.sinceNanos, now)
                  ? timedOut(send.group, send.destination)
                  : null);
    }
  }

  private boolean isOverdue(long sinceNanos, long now) {
    return sinceNanos != UNSEEN && now - sinceNanos >= deadline.orElseThrow().toNanos();
  }

  private Fault timedOut(Group group, int peer) {
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        "rank %d waited for %s for %d ms (roundhouse.timeouts.operation)"
            .formatted(
                group.rank(),
                peer == Entry.ANY ? "any rank" : "rank " + peer,
                deadline.orElseThrow().toMillis()));
  }

  private static Wait of(Outbound send, long now, boolean lacksCredit) {
    send.sinceNanos = send.sinceNanos == UNSEEN ? now : send.sinceNanos;
    return new Wait(
        send.group, send.destination, send.tag, send.call, send.sinceNanos, send, lacksCredit);
  }
}
