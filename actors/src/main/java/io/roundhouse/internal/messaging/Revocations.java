package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import org.jspecify.annotations.Nullable;

/**
 * Fails what a revocation covers on this rank, and has the membership actor spread it. A mismatch
 * leaves the ranks out of step, so it ends the whole communicator; any other failure, the one call.
 */
final class Revocations {
  private final Contacts contacts;
  private final Refusals refusals;
  private final Receiver receiver;
  private final ActorRef<News> membership;

  Revocations(Contacts contacts, Refusals refusals, Receiver receiver, ActorRef<News> membership) {
    this.contacts = contacts;
    this.refusals = refusals;
    this.receiver = receiver;
    this.membership = membership;
  }

  void announce(Group group, long collective, Fault fault) {
    long scope = fault.kind() == Fault.Kind.MISMATCH ? Notice.Revoke.EVERYTHING : collective;
    apply(new Notice.Revoke(group.context(), scope, fault), group, true);
  }

  /** The group is null if this rank has not got it open. */
  void apply(Notice.Revoke notice, @Nullable Group group, boolean byThisRank) {
    if (!refusals.revoke(notice)) {
      return;
    }
    // The members learn of a closing rank anyway.
    if (group != null && !refusals.isClosed()) {
      membership.tell(new News.Revoked(group, notice, byThisRank));
    }
    Selection revoked =
        transfer -> refusals.checkRevoked(transfer.context, transfer.call != null, transfer.tag);
    receiver.failWaiting(revoked);
    receiver.dropRefused();
    for (Contact contact : contacts.known()) {
      if (contact.largeSends.anyFails(revoked)) {
        // The rank that revoked may not live to tell it.
        contact.peer.tell(notice);
      }
      contact.failQueuedSends(revoked);
      // A point-to-point receive could not tell why its chunk was refused. So an offered send is
      // left to the peer, which on this notice rejects it, unless it has matched.
      contact.largeSends.fail(send -> send.call == null ? null : revoked.on(send), true);
      contact.largeReceives.endRefused();
    }
  }
}
