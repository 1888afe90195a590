package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Seat;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.operation.Wanted;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Fails what has outlasted the job's deadline, or a time limit of its own. */
final class Deadlines {
  private final Traffic traffic;
  private final Peers peers;

  Deadlines(Traffic traffic) {
    this.traffic = traffic;
    peers = traffic.peers;
  }

  /** Fails what has waited since then, or longer. */
  void expire(long sinceNanos, Duration limit) {
    for (Waits.Wait wait : traffic.waits.lastingSince(sinceNanos)) {
      if (!wait.transfer.hasEnded() && !hasOwnLimit(wait)) {
        expire(wait, timedOut(wait, limit));
      }
    }
  }

  void expire(Promise<?> operation, TimeLimit limit) {
    if (operation.isDone()) {
      return;
    }
    if (operation instanceof Wanted<?> wanted) {
      traffic.receiver.withdraw(wanted, limit.fault("nothing came"));
    } else if (operation instanceof Send send) {
      expire(send, limit.fault("it was not received"));
    } else {
      expire((Run<?>) operation, limit);
    }
  }

  private void expire(Send send, Fault fault) {
    Waits.Wait wait = send.waiting();
    if (wait == null) {
      return;
    }
    if (wait.place == Waits.Place.QUEUED || wait.peer() == traffic.rank) {
      expire(wait, fault);
      return;
    }
    Peer receiver = peers.get(wait.peer());
    receiver.tell(new Notice.Unsend(send.context.id, wait.message, fault));
    traffic.bulk.with(receiver).sends().fail(wait.message, fault, traffic.bulk.hasDeadline);
  }

  private void expire(Run<?> run, TimeLimit limit) {
    Group group = run.context.group;
    String own = "rank " + group.number(group.rank());
    if (run.runner == null) {
      run.failure = limit.fault(own + " could not begin it");
      run.fail(run.failure);
      return;
    }
    List<Waits.Wait> away = List.copyOf(run.runner.away());
    Receive<?> posted = run.context.collective.receives().find(Entry.ANY, run.tag);
    int onBoard =
        run.runner.seat(run.context).isTaken() ? run.context.seats.awaitedMember() : Entry.ANY;
    int awaited =
        posted != null ? posted.member : away.isEmpty() ? onBoard : away.getFirst().member;
    Fault fault =
        limit.fault(
            awaited == Entry.ANY
                ? own + " did not finish it"
                : own + " waited for rank " + group.number(awaited) + ", and did not finish");
    run.giveUp(fault);
    // The revocation ends these only once their peers answer.
    for (Waits.Wait wait : away) {
      if (!wait.transfer.hasEnded()
          && (!(wait.transfer instanceof Send) || traffic.bulk.hasDeadline)) {
        expire(wait, fault);
      }
    }
  }

  /** A receive's own limit ends when it matches, since its message would else be lost. */
  private static boolean hasOwnLimit(Waits.Wait wait) {
    Transfer<?> transfer = wait.transfer;
    return transfer.run != null
        ? transfer.run.hasOwnLimit()
        : transfer.hasOwnLimit() && (transfer instanceof Send || wait.place == Waits.Place.POSTED);
  }

  private void expire(Waits.Wait wait, Fault fault) {
    Context context = wait.transfer.context;
    if (wait.transfer instanceof Seat seat) {
      Objects.requireNonNull(seat.run).giveUp(fault);
    } else if (wait.place == Waits.Place.POSTED) {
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
