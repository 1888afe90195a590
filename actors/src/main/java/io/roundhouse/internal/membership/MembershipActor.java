package io.roundhouse.internal.membership;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.News;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.function.Consumer;

/**
 * Knows who is alive, without heartbeats among all. Each rank watches the next live one in a ring,
 * and those that it waits for. Whoever sees a failure tells a few others, who pass it on. It also
 * spreads revocations, and runs agreements.
 */
public final class MembershipActor extends LoopActor<MembershipActor.Command> {
  /** The membership actor's protocol, beside the messaging actor's {@link News}. */
  public sealed interface Command {}

  /** Starts this rank's part in an agreement. */
  public record Agree(Agreements.Motion motion) implements Command {}

  /** Renews the watch on other ranks. */
  public record Sweep() implements Command {}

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
      ActorRef<MessagingActor.Command> messaging,
      Consumer<String> onAgreeing,
      Consumer<Throwable> faults) {
    super(faults);
    this.world = world;
    this.messaging = messaging;
    this.onAgreeing = onAgreeing;
    ranks = new Ranks(messaging);
    agreements = new Agreements(ranks, maxFrameBytes);
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Agree(Agreements.Motion motion)) {
      agreements.start(motion);
    } else if (!closed) {
      sweep();
    }
    showAgreement();
  }

  public void onNews(News news) {
    switch (news) {
      case News.Departed(int rank) -> {
        ranks.onDeparted(rank);
        agreements.advanceAll();
      }
      case News.Lost(int rank, Fault fault) -> {
        if (!closed) {
          ranks.gossip(world, new Notice.Failed(fault), rank);
        }
      }
      case News.Accused(Fault fault) -> onAccused(fault);
      case News.Voted(int peer, Notice.Ballot ballot) -> agreements.onBallot(peer, ballot);
      case News.Revoked(Group group, Notice.Revoke notice, boolean byThisRank) -> {
        if (byThisRank) {
          ranks.tellAll(group, notice);
        } else if (notice.collective() == Notice.Revoke.EVERYTHING) {
          // Its announcer may die half way.
          ranks.gossip(group, notice, world.rank());
        }
      }
      case News.Closed(Fault fault) -> {
        close(fault);
        messaging.tell(new MessagingActor.AllTold());
      }
    }
    showAgreement();
  }

  @Override
  protected void onFault(Object message, Throwable cause) {
    if (message instanceof Agree(Agreements.Motion motion)) {
      motion.outcome().fail(Fault.internal(world.rank(), cause), motion.toString());
    }
  }

  private void sweep() {
    ranks.onSweep();
    int step = 1;
    while (step < world.size() && ranks.hasDeparted((world.rank() + step) % world.size())) {
      step++;
    }
    agreements.advanceAll();
  }

  private void onAccused(Fault fault) {
    if (fault.rank() == world.rank()) {
      Fault givenUp =
          Fault.rankFailed(world.rank(), "has been given up by the others: " + fault.reason());
      messaging.tell(new MessagingActor.Abort(givenUp));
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
