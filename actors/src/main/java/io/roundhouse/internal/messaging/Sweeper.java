package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.match.MatchQueue;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Stored;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.operation.Wanted;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the watchdog what waits on this rank, and fails what it finds overdue. */
final class Sweeper {
  private static final int MOST_COLLECTIVE_WAITS = 256;

  /** How many stored messages, and how many communicators, are searched for a near miss. */
  private static final int MOST_SEARCHED = 256;

  private static final int MOST_NAMED = 8;

  private final Traffic traffic;
  private final Peers peers;
  private final Waits waits;

  Sweeper(Traffic traffic) {
    this.traffic = traffic;
    peers = traffic.peers;
    waits = traffic.waits;
  }

  /** The ranks that are waited for get watched. */
  Findings sweep(MessagingActor.Sweep order) {
    for (Context context : List.copyOf(traffic.contexts.all())) {
      if (context.isClosed()) {
        traffic.receiver.forgetIfIdle(context);
      }
    }
    traffic.bulk.restartWaits();
    Sighting longest = longest(order.now());
    for (int rank : waits.awaitedPeers()) {
      peers.get(rank).routes.markActive();
    }
    if (order.alsoReported()) {
      waits.forgetReports();
    }
    List<Waits.Wait> overdue =
        order.overdueAfter() == null
            ? List.of()
            : waits.takeOverdue(order.now() - order.overdueAfter().toNanos());
    List<Sighting> collectives = new ArrayList<>();
    for (Waits.Wait wait : waits.oldestOfCollectives(MOST_COLLECTIVE_WAITS)) {
      collectives.add(note(wait));
    }
    Findings found =
        new Findings(
            waits.size(),
            longest,
            collectives,
            overdue.isEmpty() ? null : note(overdue.getFirst()),
            overdue.size());
    traffic.departures.serveWildcards();
    return found;
  }

  @Nullable Sighting longest(long now) {
    traffic.seeWaits(now);
    Waits.Wait longest = waits.longest();
    return longest == null ? null : note(longest);
  }

  /** Fails what has waited since then, or longer. */
  void expire(long sinceNanos, Duration limit) {
    for (Waits.Wait wait : waits.lastingSince(sinceNanos)) {
      if (!wait.transfer.hasEnded()) {
        expire(wait, timedOut(wait, limit));
      }
    }
  }

  private void expire(Waits.Wait wait, Fault fault) {
    Context context = wait.transfer.context;
    if (wait.place == Waits.Place.POSTED) {
      traffic.receiver.withdraw((Wanted<?>) wait.transfer, fault);
    } else if (!(wait.transfer instanceof Send send)) {
      traffic.bulk.with(peers.get(wait.peer())).receives().expire(wait.message, fault);
    } else if (wait.place == Waits.Place.QUEUED) {
      traffic.sender.withdraw(send, fault);
    } else if (wait.peer() != traffic.rank) {
      traffic.bulk.with(peers.get(wait.peer())).sends().fail(wait.message, fault, true);
    } else {
      context.queues(send.run != null).messages().stream()
          .filter(message -> send.equals(message.ownSend))
          .findFirst()
          .ifPresent(message -> traffic.receiver.drop(context, message, fault));
    }
  }

  private Sighting note(Waits.Wait wait) {
    Transfer<?> transfer = wait.transfer;
    Run<?> run = transfer.run;
    String remark =
        wait.place == Waits.Place.MATCHED
            ? ", which has matched"
            : wait.place == Waits.Place.QUEUED ? whyQueued(transfer) : "";
    boolean unmatched = wait.place == Waits.Place.POSTED && run == null;
    return new Sighting(
        transfer.context.group,
        wait.member,
        transfer.tag,
        run == null ? null : run.routine.signature(),
        wait.sinceNanos,
        transfer.verb(),
        wait.place,
        remark,
        unmatched ? nearMiss(transfer) + departed(transfer) : "");
  }

  private String whyQueued(Transfer<?> send) {
    Peer to = peers.get(send.peer());
    if (send.run == null && to.credits(false).envelopesLeft() <= 0) {
      return ", past roundhouse.messages.unexpected-envelopes";
    }
    return to.routes.anyUp() ? ", for room in the receiver's ring" : ", for a link to the receiver";
  }

  /**
   * The stored message that differs least from what is wanted: in its tag, source or communicator.
   */
  private String nearMiss(Transfer<?> wanted) {
    String hint = "";
    int fewest = 3;
    Iterator<Context> others = traffic.contexts.all().iterator();
    Context context = wanted.context;
    for (int searched = 0;
        context != null && searched <= MOST_SEARCHED;
        searched++, context = others.hasNext() ? others.next() : null) {
      MatchQueue<Stored> stored = context.pointToPoint.messages();
      Stored message = context.isMade() ? stored.first() : null;
      for (int i = 0; message != null && i < MOST_SEARCHED; i++, message = stored.after(message)) {
        int differences =
            (context.id == wanted.context.id ? 0 : 1)
                + (wanted.member == Entry.ANY || message.peer == wanted.peer() ? 0 : 1)
                + (wanted.tag == Entry.ANY || message.tag == wanted.tag ? 0 : 1);
        if (differences < fewest) {
          fewest = differences;
          hint =
              " World rank %d has an unreceived message of %s on %s."
                  .formatted(
                      traffic.rank,
                      Unreceived.describe(message.envelope(), context.group),
                      context.group.name());
        }
      }
    }
    return hint;
  }

  private String departed(Transfer<?> wanted) {
    Group group = wanted.context.group;
    StringBuilder text = new StringBuilder();
    for (int member = 0, named = 0;
        wanted.member == Entry.ANY && member < group.size() && named < MOST_NAMED;
        member++) {
      Peer peer = peers.find(group.worldRank(member));
      Fault departure = peer == null ? null : peer.departure();
      if (departure != null) {
        text.append(
            " Rank %s will send no more messages: %s."
                .formatted(group.number(member), departure.reason()));
        named++;
      }
    }
    return text.toString();
  }

  private static Fault timedOut(Waits.Wait wait, Duration limit) {
    Group group = wait.transfer.context.group;
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        "rank %s waited for %s for %d ms (roundhouse.timeouts.operation)"
            .formatted(
                group.number(group.rank()),
                wait.member == Entry.ANY ? "any rank" : "rank " + group.number(wait.member),
                limit.toMillis()));
  }
}
