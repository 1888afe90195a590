package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Contexts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;

/**
 * Fails what a revocation covers on this rank, and spreads it. A mismatch leaves the ranks out of
 * step, so it ends the whole communicator; any other failure, the one call.
 */
final class Revocations {
  private final Contacts contacts;
  private final Refusals refusals;
  private final Receiver receiver;
  private final Contexts contexts;
  private final Relays relays;
  private final ActorRef<News> membership;

  Revocations(
      Contacts contacts,
      Refusals refusals,
      Receiver receiver,
      Contexts contexts,
      Relays relays,
      ActorRef<News> membership) {
    this.contexts = contexts;
    this.relays = relays;
    this.contacts = contacts;
    this.refusals = refusals;
    this.receiver = receiver;
    this.membership = membership;
  }

  void announce(Group group, long collective, Fault fault) {
    long scope = fault.kind() == Fault.Kind.MISMATCH ? Notice.Revoke.EVERYTHING : collective;
    Notice.Revoke notice = new Notice.Revoke(group.context(), scope, fault);
    // The members learn of a closing rank anyway.
    if (refusals.revoke(notice)) {
      if (!refusals.isClosed()) {
        relays.spread(group.others(), notice);
      }
      apply(notice);
    }
  }

  void onNotice(Notice.Revoke notice) {
    if (refusals.revoke(notice)) {
      Group group = contexts.group(notice.context());
      if (group != null && !refusals.isClosed()) {
        membership.tell(new News.Revoked(group, notice));
      }
      apply(notice);
    }
  }

  private void apply(Notice.Revoke notice) {
    boolean isOpen = contexts.isKnown(notice.context());
    Selection revoked =
        transfer -> refusals.checkRevoked(transfer.context, transfer.call != null, transfer.tag);
    receiver.failWaiting(revoked);
    receiver.dropRefused(notice.context());
    for (Contact contact : contacts.known()) {
      if (isOpen && contact.largeSends.anyFails(revoked)) {
        // The rank that revoked may not live to tell it.
        contact.peer.tell(notice);
      }
      contact.failQueuedSends(revoked);
      // A point-to-point receive could not tell why its chunk was refused. So an offered send is
      // left to the peer, which on this notice rejects it, unless it has matched.
      contact.largeSends.fail(send -> send.call == null ? null : revoked.on(send));
      contact.largeReceives.endRefused();
    }
    if (!isOpen) {
      refusals.forget(notice.context());
    }
  }
}
