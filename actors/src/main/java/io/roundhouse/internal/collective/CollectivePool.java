package io.roundhouse.internal.collective;

import akka.actor.typed.ActorRef;
import akka.actor.typed.javadsl.ActorContext;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.wire.Fault;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The parent of the collective actors: gives each run an idle one, or a new one. */
public final class CollectivePool extends LoopActor<CollectivePool.Command> {
  private static final int MOST_IDLE = 16;

  /** The pool's protocol. */
  public sealed interface Command permits Run, Idle, WhenNonePending, Retire, Trim, Spawn, Stop {}

  /** Has the messaging actor forget a closed communicator, once its collectives have ended. */
  public record Retire(long context) implements Command {}

  /** Stops the idle actors that no run has needed since the last one, but for a few. */
  public record Trim() implements Command {}

  /** Replies once no collective is pending. */
  public record WhenNonePending(Runnable reply) implements Command {}

  record Idle(ActorRef<CollectiveActor.Command> actor, long context) implements Command {}

  /** One communicator's pending collectives. */
  private static final class Tally {
    final long context;
    int pending;
    boolean retired;

    Tally(long context) {
      this.context = context;
    }
  }

  // Akka lets an actor use its context only in messages that came through its mailbox.
  private record Spawn(LoopRef<CollectiveActor.Command> address) implements Command {}

  private record Stop(ActorRef<CollectiveActor.Command> address) implements Command {}

  private final ActorContext<Command> context;
  private final EventLoop loop;
  private final CollectiveActor.Wiring wiring;
  private final Consumer<Throwable> faults;
  private final int mostPending;
  private final ArrayDeque<ActorRef<CollectiveActor.Command>> idle = new ArrayDeque<>();
  private final Map<ActorRef<?>, ActorRef<?>> children = new HashMap<>();
  private final List<Runnable> awaitingNone = new ArrayList<>();
  private final Map<Long, Tally> tallies = new HashMap<>();

  /** Saves a lookup while one communicator is in use. */
  private @Nullable Tally latest;

  private int fewestIdle;
  private long spawned;
  private int pending;

  public CollectivePool(
      ActorContext<Command> context,
      EventLoop loop,
      CollectiveActor.Wiring wiring,
      int mostPending,
      Consumer<Throwable> faults) {
    super(faults);
    this.context = context;
    this.loop = loop;
    this.wiring = wiring;
    this.mostPending = mostPending;
    this.faults = faults;
    idle.addLast(newActor());
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Run run) {
      start(run);
    } else if (command instanceof Idle ended) {
      onIdle(ended);
    } else {
      onOccasional(command);
    }
  }

  private void start(Run run) {
    if (pending >= mostPending) {
      refuse(run);
      return;
    }
    ActorRef<CollectiveActor.Command> actor = idle.pollLast();
    (actor != null ? actor : newActor()).tell(run);
    pending++;
    tally(run.group().context()).pending++;
    fewestIdle = Math.min(fewestIdle, idle.size());
  }

  private void onIdle(Idle ended) {
    idle.addLast(ended.actor);
    Tally tally = tally(ended.context);
    if (--tally.pending == 0 && tally.retired) {
      forget(tally);
    }
    if (--pending == 0 && !awaitingNone.isEmpty()) {
      onNonePending();
    }
  }

  private Tally tally(long communicator) {
    if (latest == null || latest.context != communicator) {
      latest = tallies.computeIfAbsent(communicator, Tally::new);
    }
    return latest;
  }

  private void forget(Tally tally) {
    tallies.remove(tally.context);
    latest = null;
    wiring.messaging().tell(new MessagingActor.Forget(tally.context));
  }

  private void trim() {
    for (; fewestIdle > MOST_IDLE; fewestIdle--) {
      context.getSelf().tell(new Stop(idle.removeFirst()));
    }
    fewestIdle = idle.size();
  }

  private void onNonePending() {
    awaitingNone.forEach(Runnable::run);
    awaitingNone.clear();
  }

  private void onOccasional(Command command) {
    if (command instanceof Spawn(LoopRef<CollectiveActor.Command> address)) {
      children.put(
          address,
          address.spawn(
              context,
              "collective-" + spawned++,
              _ -> new CollectiveActor(address, wiring, faults)));
    } else if (command instanceof Stop(ActorRef<CollectiveActor.Command> address)) {
      context.stop(Objects.requireNonNull(children.remove(address)));
    } else if (command instanceof Retire(long communicator)) {
      Tally tally = tally(communicator);
      tally.retired = true;
      if (tally.pending == 0) {
        forget(tally);
      }
    } else if (command instanceof Trim) {
      trim();
    } else if (command instanceof WhenNonePending(Runnable reply)) {
      awaitingNone.add(reply);
      if (pending == 0) {
        onNonePending();
      }
    }
  }

  private ActorRef<CollectiveActor.Command> newActor() {
    LoopRef<CollectiveActor.Command> address = new LoopRef<>(loop);
    context.getSelf().tell(new Spawn(address));
    return address;
  }

  /** The call keeps its number, so that the ranks stay in step. */
  private void refuse(Run run) {
    Fault fault =
        Fault.of(
            Fault.Kind.OTHER,
            "rank %d has %d collectives pending already (roundhouse.limits.collectives)"
                .formatted(run.group().ownWorldRank(), mostPending));
    wiring.messaging().tell(new MessagingActor.Revoke(run.group(), run.sequence(), fault));
    run.outcome().fail(fault, run);
  }
}
