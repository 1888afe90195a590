package io.roundhouse.internal.membership;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.News;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

  /** Renews the watch on other ranks, and looks for agreements that wait for too long. */
  public record Sweep(long now) implements Command {}

  private static final Logger STALLS = LoggerFactory.getLogger("io.roundhouse.Stalls");

  private final Settings.Timeouts timeouts;
  private final Consumer<Fault> failRank;

  private final Group world;
  private final ActorRef<MessagingActor.Command> messaging;
  private final Ranks ranks;
  private final Agreements agreements;
  private final Consumer<String> onAgreeing;
  private String agreeing = "";
  private boolean closed;

  /** {@code onAgreeing} is told the oldest pending agreement, or nothing, when that changes. */
  public MembershipActor(
      Group world,
      int maxFrameBytes,
      Settings.Timeouts timeouts,
      Consumer<Fault> failRank,
      ActorRef<MessagingActor.Command> messaging,
      Consumer<String> onAgreeing,
      Consumer<Throwable> faults) {
    super(faults);
    this.world = world;
    this.messaging = messaging;
    this.onAgreeing = onAgreeing;
    this.timeouts = timeouts;
    this.failRank = failRank;
    ranks = new Ranks(messaging::tell);
    agreements = new Agreements(ranks, maxFrameBytes);
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Agree(Agreements.Motion motion)) {
      agreements.start(motion);
    } else if (!closed && command instanceof Sweep(long now)) {
      sweep();
      agreements.pending().forEach(poll -> onWaiting(poll, poll.waitedAt(now)));
    }
    showAgreement();
  }

  public void onNews(News news) {
    switch (news) {
      case News.Departed(int rank, News.How how) -> {
        ranks.onDeparted(rank, how);
        agreements.advanceAll();
      }
      case News.Lost(int rank, Fault fault) -> {
        if (!closed) {
          ranks.gossip(world, new Notice.Failed(fault), rank);
        }
      }
      case News.Accused(Fault fault) -> onAccused(fault);
      case News.Voted(int peer, Notice.Ballot ballot) -> agreements.onBallot(peer, ballot);
      // The ranks that bring it may die half way.
      case News.Revoked(Group group, Notice.Revoke notice) ->
          ranks.gossip(group, notice, world.rank());
      case News.Closed(Fault fault) -> {
        close(fault);
        messaging.tell(new MessagingActor.AllTold());
      }
    }
    showAgreement();
  }

  private void onWaiting(Poll poll, long nanos) {
    Agreements.Motion motion = Objects.requireNonNull(poll.pending());
    String awaited =
        poll.awaited().stream()
            .map(member -> "rank " + motion.group().number(member))
            .collect(Collectors.joining(", "));
    if (nanos >= timeouts.stallReport().toNanos() && poll.isNewStall()) {
      STALLS.warn("Rank {} is stalled in {}: it waits for {}", world.rank(), motion, awaited);
    }
    timeouts
        .operation()
        .filter(limit -> nanos >= limit.toNanos())
        .ifPresent(
            limit ->
                poll.fail(
                    Fault.of(
                        Fault.Kind.TIMED_OUT,
                        "it waited for %s for %d ms (roundhouse.timeouts.operation)"
                            .formatted(awaited, limit.toMillis()))));
  }

  private void sweep() {
    ranks.onSweep();
    int step = 1;
    while (step < world.size() && ranks.watchUnlessDeparted((world.rank() + step) % world.size())) {
      step++;
    }
    agreements.advanceAll();
  }

  private void onAccused(Fault fault) {
    if (fault.rank() == world.rank()) {
      Fault givenUp =
          Fault.rankFailed(
              world.rank(), "has been declared failed by the others: " + fault.reason());
      messaging.tell(new MessagingActor.Abort(givenUp));
      failRank.accept(givenUp);
      close(givenUp);
    } else {
      messaging.tell(new MessagingActor.Disconnect(fault.rank(), fault));
    }
  }

  private void close(Fault fault) {
    closed = true;
    agreements.close(fault);
  }

  private void showAgreement() {
    String oldest = agreements.describeOldest();
    if (!oldest.equals(agreeing)) {
      agreeing = oldest;
      onAgreeing.accept(oldest);
    }
  }
}
