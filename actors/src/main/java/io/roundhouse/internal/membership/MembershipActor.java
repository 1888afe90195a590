package io.roundhouse.internal.membership;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.News;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.messaging.RelayActor;
import io.roundhouse.internal.messaging.Traffic;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;

/**
 * Knows who is alive, without heartbeats among all. Each rank watches the next live one in a ring,
 * and those that it waits for. Whoever sees a failure tells a few others, who pass it on. It also
 * repeats revocations, and runs agreements.
 */
public final class MembershipActor extends LoopActor<MembershipActor.Command> {
  /** The membership actor's protocol, beside the messaging actor's {@link News}. */
  public sealed interface Command {}

  /** Starts this rank's part in an agreement. */
  public record Agree(Agreements.Motion motion) implements Command {}

  /** An agreement's own time limit has passed. */
  public record TimeOut(Agreements.Motion motion, TimeLimit limit) implements Command {}

  /** Renews the watch on other ranks, and looks for agreements that wait for too long. */
  public record Sweep(long now) implements Command {}

  private static final Logger STALLS = Logging.of("io.roundhouse.Stalls");

  private final Traffic.Wiring wiring;
  private final Messaging at;
  private final Group world;
  private final Ranks ranks;
  private final Agreements agreements;
  private final Hearsay hearsay;
  private String agreeing = "";
  private boolean closed;

  public MembershipActor(Messaging at, Traffic.Wiring wiring, Consumer<Throwable> faults) {
    super(faults);
    this.at = at;
    this.wiring = wiring;
    world = Group.world(wiring.topology().rank(), wiring.topology().pairs().size());
    ranks = new Ranks(at.links()::tell);
    agreements = new Agreements(ranks, wiring.topology().maxFrameBytes());
    hearsay = new Hearsay(ranks);
    listen(at.membership(), this::onNews);
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Agree(Agreements.Motion motion)) {
      agreements.start(motion);
    } else if (command instanceof TimeOut(Agreements.Motion motion, TimeLimit limit)) {
      agreements.pending().stream()
          .filter(poll -> motion.equals(poll.pending()))
          .forEach(
              poll ->
                  poll.fail(
                      limit.fault("it waited for " + awaitedBy(poll) + ", and did not finish")));
    } else if (!closed && command instanceof Sweep(long now)) {
      sweep();
      agreements.pending().forEach(poll -> onWaiting(poll, poll.waitedAt(now)));
    }
    showAgreement();
  }

  private void onNews(News news) {
    switch (news) {
      case News.Departed(int rank, News.How how) -> {
        ranks.onDeparted(rank, how);
        hearsay.settle();
        agreements.advanceAll();
      }
      case News.Lost(Notice.Failed notice) -> {
        if (!closed) {
          ranks.gossip(world, notice, notice.fault().rank());
        }
      }
      case News.Accused(int peer, Notice.Failed notice) ->
          onAccused(peer, notice.fault(), notice.isVerdict());
      case News.Answered(int peer) -> {
        hearsay.onAnswer(peer);
        agreements.advanceAll();
      }
      case News.Voted voted -> onVoted(voted);
      // The ranks that bring it may die half way.
      case News.Revoked(Group group, Notice.Revoke notice) ->
          ranks.gossip(group, notice, world.rank());
      case News.Closed(Fault fault) -> {
        close(fault);
        at.relays().tell(new RelayActor.Finish());
      }
    }
    showAgreement();
  }

  private void onWaiting(Poll poll, long nanos) {
    Agreements.Motion motion = Objects.requireNonNull(poll.pending());
    String awaited = awaitedBy(poll);
    Settings.Timeouts timeouts = wiring.settings().timeouts();
    if (nanos >= timeouts.stallReport().toNanos() && poll.isNewStall()) {
      STALLS.warn("Rank {} is stalled in {}: it waits for {}", world.rank(), motion, awaited);
    }
    Duration limit = timeouts.operation().orElse(null);
    if (limit != null && nanos >= limit.toNanos() && !motion.hasOwnLimit().getAsBoolean()) {
      poll.fail(
          Fault.of(
              Fault.Kind.TIMED_OUT,
              "it waited for %s for %d ms (roundhouse.timeouts.operation)"
                  .formatted(awaited, limit.toMillis())));
    }
  }

  private static String awaitedBy(Poll poll) {
    Group group = Objects.requireNonNull(poll.pending()).group();
    return poll.awaited().stream()
        .map(member -> "rank " + group.number(member))
        .collect(Collectors.joining(", "));
  }

  private void sweep() {
    ranks.onSweep();
    hearsay.onSweep();
    int step = 1;
    while (step < world.size() && ranks.watchUnlessDeparted((world.rank() + step) % world.size())) {
      step++;
    }
    agreements.advanceAll();
  }

  private void onAccused(int peer, Fault fault, boolean isVerdict) {
    boolean isSelf = fault.rank() == world.rank();
    if (fault.kind() == Fault.Kind.RANK_SILENT && isSelf) {
      // The peer may be the one that is deaf. If it is not, the others will say the same.
      at.links().tell(new LinkActor.PeerLost(Fault.dismissedBy(peer, fault.reason())));
    } else if (fault.kind() == Fault.Kind.RANK_SILENT) {
      hearsay.onClaim(peer, fault, isVerdict);
    } else if (isSelf) {
      Fault givenUp =
          Fault.rankFailed(
              world.rank(), "has been declared failed by the others: " + fault.reason());
      at.links().tell(new LinkActor.Abort(givenUp));
      wiring.failRank().accept(givenUp);
      close(givenUp);
    } else {
      at.links().tell(new LinkActor.Disconnect(fault.rank(), fault));
    }
  }

  private void onVoted(News.Voted voted) {
    Notice.Ballot ballot = voted.ballot();
    Group group = voted.group();
    // Only the stages before a decision can change who takes part.
    if (group != null && ballot.stage().compareTo(Notice.Ballot.Stage.COMMIT) < 0) {
      Absences.of(ballot.lost()).silent().stream()
          .map(group::worldRank)
          .filter(rank -> rank != world.rank())
          .forEach(rank -> hearsay.onClaim(voted.peer(), Ranks.unreachedBySome(rank), false));
    }
    hearsay.afterClaimsOf(voted.peer(), () -> agreements.onBallot(voted.peer(), ballot));
  }

  private void close(Fault fault) {
    closed = true;
    agreements.close(fault);
  }

  private void showAgreement() {
    String oldest = agreements.describeOldest();
    if (!oldest.equals(agreeing)) {
      agreeing = oldest;
      at.watchdog().tell(new Observation.Agreeing(oldest));
    }
  }
}
