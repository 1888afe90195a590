package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.traffic.BlockReceiver;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.transfer.Transfer;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;

/** Shows the watchdog what waits on this rank, and fails what it finds overdue. */
final class Waiting {
  private final Contacts contacts;
  private final Receiver receiver;
  private final BlockReceiver blocks;

  Waiting(Contacts contacts, Receiver receiver, BlockReceiver blocks) {
    this.contacts = contacts;
    this.receiver = receiver;
    this.blocks = blocks;
  }

  /** The ranks that are waited for get watched. */
  Waits.Found list(long now, Waits.Filter filter) {
    Waits waits = new Waits(now, filter, rank -> contacts.get(rank).routes.markActive());
    blocks.listWaits(waits);
    receiver.listWaits(waits);
    List<Contact> known = contacts.known();
    boolean anyMoved = known.stream().anyMatch(Waiting::hasMoved);
    for (Contact contact : known) {
      boolean moved = hasMoved(contact);
      contact.largeReceives.listWaits(waits, moved, anyMoved);
      contact.largeSends.listWaits(waits, moved);
      contact.pointToPoint.listWaits(waits, contact, contact.peer.credits(false).envelopesLeft());
      contact.collective.listWaits(waits, contact, contact.peer.credits(true).envelopesLeft());
    }
    return waits.found();
  }

  /** Fails what has waited since then, or longer. */
  void expire(long sinceNanos, Duration limit) {
    Selection overdue =
        transfer -> transfer.hasWaitedSince(sinceNanos) ? timedOut(transfer, limit) : null;
    receiver.failWaiting(overdue);
    receiver.failOwnSends(overdue);
    for (Contact contact : contacts.known()) {
      contact.failQueuedSends(overdue);
      contact.largeSends.fail(overdue, false);
      contact.largeReceives.expire(overdue);
    }
  }

  private static boolean hasMoved(Contact contact) {
    return contact.largeSends.hasMoved() || contact.largeReceives.hasMoved();
  }

  private static Fault timedOut(Transfer transfer, Duration limit) {
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        "rank %d waited for %s for %d ms (roundhouse.timeouts.operation)"
            .formatted(
                transfer.group.rank(),
                transfer.member == Entry.ANY ? "any rank" : "rank " + transfer.member,
                limit.toMillis()));
  }
}
