package io.roundhouse.internal.messaging;

import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the watchdog what waits on this rank. */
final class Sweeper {
  private static final int MOST_COLLECTIVE_WAITS = 256;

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
    traffic.boards.findMismatches();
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

  private Sighting note(Waits.Wait wait) {
    Transfer<?> transfer = wait.transfer;
    Run<?> run = transfer.run;
    String remark =
        wait.place == Waits.Place.MATCHED
            ? ", which has matched"
            : wait.place == Waits.Place.QUEUED ? whyQueued(transfer) : "";

    return new Sighting(
        transfer.context.group,
        wait.member,
        transfer.tag,
        run == null ? null : run.routine.signature(),
        wait.sinceNanos,
        transfer.verb(),
        wait.place,
        remark,
        wait.place == Waits.Place.POSTED ? new Hints(traffic).on(transfer) : "");
  }

  private String whyQueued(Transfer<?> send) {
    Peer to = peers.get(send.peer());
    if (send.run == null && to.credits(false).envelopesLeft() <= 0) {
      return ", past roundhouse.messages.unexpected-envelopes";
    }
    return to.routes.anyUp() ? ", for room in the receiver's ring" : ", for a link to the receiver";
  }
}
