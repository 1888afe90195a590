package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  /** The queues are searched only if the longest wait, which began then, is overdue. */
  void sweep(long earliestNanos, long now) {
    if (!isOverdue(earliestNanos, now)) {
      return;
    }
    receiver.failWaiting(
        wanted -> isOverdue(wanted.sinceNanos, now) ? timedOut(wanted.group, wanted.source) : null);
    // A receiver may be reading a lent buffer, which only its word gives back.
    Function<Outbound, @Nullable Fault> verdict =
        send ->
            send.lent == null && isOverdue(send.sinceNanos, now)
                ? timedOut(send.group, send.destination)
                : null;
    receiver.dropStored(message -> message.ownSend == null ? null : verdict.apply(message.ownSend));
    for (Peer peer : peers.known()) {
      sender.fail(peer, verdict);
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
