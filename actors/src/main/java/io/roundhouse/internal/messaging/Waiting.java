package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.traffic.BlockReceiver;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Contexts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.traffic.Unreceived;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.transfer.Transfer;
import io.roundhouse.internal.transfer.Wait;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.transfer.Wanted;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows the watchdog what waits on this rank, and fails what it finds overdue. */
final class Waiting {
  private static final int MOST_COLLECTIVE_WAITS = 256;

  /** How many stored messages, and how many communicators, are searched for a near miss. */
  private static final int MOST_SEARCHED = 256;

  private static final int MOST_NAMED = 8;

  private final Contacts contacts;
  private final Contexts contexts;
  private final Receiver receiver;
  private final BlockReceiver blocks;
  private final Waits waits;

  Waiting(
      Contacts contacts, Contexts contexts, Receiver receiver, BlockReceiver blocks, Waits waits) {
    this.contacts = contacts;
    this.contexts = contexts;
    this.receiver = receiver;
    this.blocks = blocks;
    this.waits = waits;
  }

  /** The ranks that are waited for get watched. */
  WaitList list(MessagingActor.ListWaits order) {
    List<Contact> known = contacts.known();
    boolean anyMoved = known.stream().anyMatch(Waiting::hasMoved);
    for (Contact contact : known) {
      boolean moved = hasMoved(contact);
      contact.largeReceives.restartWaits(moved, anyMoved);
      contact.largeSends.restartWaits(moved);
    }
    Wait longest = longest(order.now());
    waits.awaitedRanks().forEach(rank -> contacts.get(rank).routes.markActive());
    if (order.alsoReported()) {
      waits.forgetReports();
    }
    Waits.Overdue overdue =
        order
            .overdueAfter()
            .map(limit -> waits.takeOverdue(order.now() - limit.toNanos()))
            .orElse(null);
    return new WaitList(
        waits.size(),
        longest,
        waits.oldestOfCollectives(MOST_COLLECTIVE_WAITS).stream().map(this::note).toList(),
        overdue == null ? null : note(overdue.first()),
        overdue == null ? 0 : overdue.count());
  }

  @Nullable Wait longest(long now) {
    blocks.settle();
    waits.see(now);
    Transfer longest = waits.longest();
    return longest == null ? null : note(longest);
  }

  /** Fails what has waited since then, or longer. */
  void expire(long sinceNanos, Duration limit) {
    Selection overdue =
        transfer -> transfer.hasWaitedSince(sinceNanos) ? timedOut(transfer, limit) : null;
    Set<Contact> others = new LinkedHashSet<>();
    for (Transfer transfer : waits.waitingSince(sinceNanos)) {
      if (transfer.place() == Waits.Place.POSTED) {
        receiver.withdraw((Wanted) transfer, timedOut(transfer, limit));
      } else {
        others.add(contacts.get(transfer.awaitedRank()));
      }
    }
    for (Contact contact : others) {
      if (contact.peer.isSelf) {
        receiver.failOwnSends(overdue);
      }
      contact.failQueuedSends(overdue);
      contact.largeSends.expire(overdue);
      contact.largeReceives.expire(overdue);
    }
  }

  private Wait note(Transfer transfer) {
    String remark =
        switch (transfer.place()) {
          case POSTED, OFFERED -> "";
          case MATCHED -> ", which has matched";
          case QUEUED -> whyQueued(transfer);
        };
    boolean unmatched = transfer.place() == Waits.Place.POSTED && transfer.call == null;
    return Wait.of(transfer, remark, unmatched ? nearMiss(transfer) + departed(transfer) : "");
  }

  private String whyQueued(Transfer send) {
    Contact to = contacts.get(send.peer());
    if (send.call == null && to.peer.credits(false).envelopesLeft() <= 0) {
      return ", past roundhouse.messages.unexpected-envelopes";
    }
    return to.routes.anyUp() ? ", for room in the receiver's ring" : ", for a link to the receiver";
  }

  /**
   * The stored message that differs least from what is wanted: in its tag, source or communicator.
   */
  private String nearMiss(Transfer wanted) {
    return Stream.concat(Stream.of(wanted.group), contexts.openGroups().limit(MOST_SEARCHED))
        .flatMap(
            group ->
                contexts
                    .storedIn(group.context())
                    .limit(MOST_SEARCHED)
                    .filter(message -> !message.envelope.isCollective())
                    .map(message -> Map.entry(group, message.envelope)))
        .filter(stored -> differences(wanted, stored.getKey(), stored.getValue()) < 3)
        .min(
            Comparator.comparingInt(
                stored -> differences(wanted, stored.getKey(), stored.getValue())))
        .map(
            stored ->
                " World rank %d has an unreceived message of %s on %s."
                    .formatted(
                        wanted.group.ownWorldRank(),
                        Unreceived.describe(stored.getValue(), stored.getKey()),
                        stored.getKey().name()))
        .orElse("");
  }

  private static int differences(Transfer wanted, Group group, Envelope message) {
    return (group.context() == wanted.context ? 0 : 1)
        + (wanted.member == Entry.ANY || group.worldRank(message.source()) == wanted.peer() ? 0 : 1)
        + (wanted.tag == Entry.ANY || message.tag() == wanted.tag ? 0 : 1);
  }

  private String departed(Transfer wanted) {
    Group group = wanted.group;
    return IntStream.range(0, wanted.member == Entry.ANY ? group.size() : 0)
        .mapToObj(
            member -> {
              Contact contact = contacts.find(group.worldRank(member));
              Fault departure = contact == null ? null : contact.peer.departure();
              return departure == null
                  ? ""
                  : " Rank %s will send no more messages: %s."
                      .formatted(group.number(member), departure.reason());
            })
        .filter(text -> !text.isEmpty())
        .limit(MOST_NAMED)
        .collect(Collectors.joining());
  }

  private static boolean hasMoved(Contact contact) {
    return contact.largeSends.hasMoved() || contact.largeReceives.hasMoved();
  }

  private static Fault timedOut(Transfer transfer, Duration limit) {
    Group group = transfer.group;
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        "rank %s waited for %s for %d ms (roundhouse.timeouts.operation)"
            .formatted(
                group.number(group.rank()),
                transfer.member == Entry.ANY ? "any rank" : "rank " + group.number(transfer.member),
                limit.toMillis()));
  }
}
