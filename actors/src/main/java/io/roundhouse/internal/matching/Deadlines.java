package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;

/** Fails what has waited for longer than {@code timeouts.operation}. */
final class Deadlines {
  private final Peers peers;
  private final Sender sender;
  private final Receiver receiver;
  private final Puller puller;
  private final Duration limit;

  Deadlines(Peers peers, Sender sender, Receiver receiver, Puller puller, Duration limit) {
    this.peers = peers;
    this.sender = sender;
    this.receiver = receiver;
    this.puller = puller;
    this.limit = limit;
  }

  void sweep(Waits waits, long now) {
    if (waits.list(now, (_, sinceNanos) -> isOverdue(sinceNanos, now)).isEmpty()) {
      return;
    }
    receiver.failWaiting(
        wanted -> isOverdue(wanted.sinceNanos, now) ? timedOut(wanted.group, wanted.source) : null);
    for (Peer peer : peers.known()) {
      // A receiver may be reading a lent buffer, which only its word gives back.
      sender.fail(
          peer,
          send ->
              send.lent == null && isOverdue(send.sinceNanos, now)
                  ? timedOut(send.group, send.destination)
                  : null);
      for (Outbound send : peer.offered.values()) {
        // What is left of those waits for a staging slot.
        if (isOverdue(send.sinceNanos, now)) {
          send.expire(timedOut(send.group, send.destination));
        }
      }
      for (Inbound receive : List.copyOf(peer.matched.values())) {
        if (isOverdue(receive.sinceNanos, now)) {
          puller.expire(peer, receive, timedOut(receive.group, receive.matched().source()));
        }
      }
    }
  }

  private boolean isOverdue(long sinceNanos, long now) {
    return sinceNanos != Waits.UNSEEN && now - sinceNanos >= limit.toNanos();
  }

  private Fault timedOut(Group group, int peer) {
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        "rank %d waited for %s for %d ms (roundhouse.timeouts.operation)"
            .formatted(
                group.rank(), peer == Entry.ANY ? "any rank" : "rank " + peer, limit.toMillis()));
  }
}
