package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a collective's failure, so that no member waits for a rank that has given up. A mismatch
 * leaves the ranks out of step, so it ends the whole communicator; anything else, the one call.
 */
final class Revocations {
  private final Peers peers;
  private final Refusals refusals;
  private final Sender sender;
  private final Receiver receiver;
  private final Puller puller;
  private final Groups groups;

  Revocations(
      Peers peers,
      Refusals refusals,
      Sender sender,
      Receiver receiver,
      Puller puller,
      Groups groups) {
    this.peers = peers;
    this.refusals = refusals;
    this.sender = sender;
    this.receiver = receiver;
    this.puller = puller;
    this.groups = groups;
  }

  void announce(Group group, long collective, Fault fault) {
    long scope = fault.kind() == Fault.Kind.MISMATCH ? Notice.Revoke.EVERYTHING : collective;
    Notice.Revoke notice = new Notice.Revoke(group.context(), scope, fault);
    // The members learn of a closing rank anyway.
    if (apply(notice) && !refusals.isClosed()) {
      for (int member = 0; member < group.size(); member++) {
        if (member != group.rank()) {
          peers.get(group.worldRank(member)).tell(notice);
        }
      }
    }
  }

  /** The end of a communicator is passed on, since its announcer may die half way. */
  void onNotice(Notice.Revoke notice) {
    Group group = groups.find(notice.context());
    if (apply(notice)
        && notice.collective() == Notice.Revoke.EVERYTHING
        && group != null
        && !refusals.isClosed()) {
      peers.gossip(group, notice, group.ownWorldRank());
    }
  }

  /** Fails what the notice covers on this rank. Returns false if that was done before. */
  private boolean apply(Notice.Revoke notice) {
    if (!refusals.revoke(notice)) {
      return false;
    }
    receiver.failWaiting(
        wanted -> refusals.checkRevoked(wanted.context, wanted.call != null, wanted.tag));
    receiver.dropRefused();
    Function<Outbound, @Nullable Fault> verdict =
        send -> refusals.checkRevoked(send.group.context(), send.call != null, send.tag);
    for (Peer peer : peers.known()) {
      if (peer.offered.values().stream().anyMatch(send -> verdict.apply(send) != null)) {
        // The rank that revoked may not live to tell it.
        peer.tell(notice);
      }
      sender.failStalled(peer, verdict);
      // A point-to-point receive could not tell why its chunk was refused. So an offered send is
      // left to the peer, which on this notice rejects it, unless it has matched.
      sender.fail(peer, send -> send.call == null ? null : verdict.apply(send));
      puller.endRefused(peer);
    }
    return true;
  }
}
