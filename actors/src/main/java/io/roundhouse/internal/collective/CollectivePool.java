package io.roundhouse.internal.collective;

import akka.actor.typed.ActorRef;
import akka.actor.typed.javadsl.ActorContext;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.operation.Calls;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.wire.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The parent and router of the collective actors. It hands each run to an idle one or a new one,
 * which takes it within the same message.
 */
public final class CollectivePool extends LoopActor<CollectivePool.Command> {
  private static final int MOST_IDLE = 16;

  /** The pool's protocol, beside the runs. */
  public sealed interface Command {}

  /** Stops the idle actors that no run has needed since the last one, but for a few. */
  public record Trim() implements Command {}

  /** Replies once no collective is pending. */
  public record WhenNonePending(Runnable reply) implements Command {}

  /** Akka lets an actor use its context only in messages that came through its mailbox. */
  private record InContext(Runnable action) implements Command {}

  final EventLoop loop;
  final LoopRef<Run<?>> rounds;
  private final ActorContext<Command> context;
  private final ActorRef<MessagingActor.Command> messaging;
  private final Consumer<Throwable> faults;
  private final int mostPending;
  private final Map<CollectiveActor, ActorRef<?>> children = new HashMap<>();
  private final List<Runnable> awaitingNone = new ArrayList<>();

  /** A stack, so that the actor that is still in the cache goes first. */
  private CollectiveActor[] idle = new CollectiveActor[MOST_IDLE];

  private int idleCount;
  private int fewestIdle;
  private long spawned;
  private int pending;

  public CollectivePool(
      ActorContext<Command> context,
      EventLoop loop,
      LoopRef<Run<?>> runs,
      Messaging messaging,
      int mostPending,
      Consumer<Throwable> faults) {
    super(faults);
    this.context = context;
    this.loop = loop;
    this.messaging = messaging.commands();
    this.mostPending = mostPending;
    this.faults = faults;
    rounds = messaging.rounds();
    idle[idleCount++] = newActor();
    listen(runs, this::start);
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof InContext(Runnable action)) {
      action.run();
    } else if (command instanceof WhenNonePending(Runnable reply)) {
      awaitingNone.add(reply);
      replyIfNonePending();
    } else {
      trim();
    }
  }

  private void start(Run<?> run) {
    Calls calls = run.context.calls;
    boolean isOrdinary = run.tag == Run.UNNUMBERED;
    calls.enter(run);
    if (pending >= mostPending || run.context.isClosed()) {
      if (isOrdinary) {
        run.context.seats.admit(run, null);
      }
      refuse(run);
      return;
    }
    pending++;
    calls.pending.add(run);
    CollectiveActor actor = idleCount > 0 ? idle[--idleCount] : newActor();
    fewestIdle = Math.min(fewestIdle, idleCount);
    if (isOrdinary) {
      run.context.seats.admit(run, actor.seat(run.context));
    }
    actor.onMessage(run);
  }

  @SuppressWarnings("ReferenceEquality")
  void onIdle(CollectiveActor actor, Run<?> run) {
    if (idleCount == idle.length) {
      idle = Arrays.copyOf(idle, 2 * idleCount);
    }
    if (idle[idleCount] != actor) {
      idle[idleCount] = actor;
    }
    idleCount++;
    pending--;
    run.context.calls.pending.remove(run);
    if (run.context.unusual) {
      run.context.onCallOver(run.tag);
    }
    if (!awaitingNone.isEmpty()) {
      replyIfNonePending();
    }
  }

  /** That ends the round's other transfers, here and on the other ranks. */
  void revoke(Run<?> run, Fault fault) {
    messaging.tell(new MessagingActor.Revoke(run.context, run.tag, fault));
  }

  /** The call keeps its number, so that the ranks stay in step. */
  private void refuse(Run<?> run) {
    Fault fault =
        run.context.isClosed()
            ? Fault.CLOSED_MEANWHILE
            : Fault.of(
                Fault.Kind.OTHER,
                "world rank %d has %d collectives pending already (roundhouse.limits.collectives)"
                    .formatted(run.context.group.ownWorldRank(), mostPending));
    revoke(run, fault);
    run.fail(fault);
  }

  private void replyIfNonePending() {
    if (pending == 0) {
      awaitingNone.forEach(Runnable::run);
      awaitingNone.clear();
    }
  }

  private void trim() {
    int spare = fewestIdle - MOST_IDLE;
    if (spare > 0) {
      List<CollectiveActor> unneeded = List.of(Arrays.copyOf(idle, spare));
      inContext(
          () -> unneeded.forEach(it -> context.stop(Objects.requireNonNull(children.remove(it)))));
      idle = Arrays.copyOfRange(idle, spare, idleCount);
      idleCount -= spare;
    }
    fewestIdle = idleCount;
  }

  /** It works from now on, and Akka adopts it a moment later. */
  private CollectiveActor newActor() {
    LoopRef<Run<?>> address = new LoopRef<>(loop);
    CollectiveActor actor = new CollectiveActor(address, this, faults);
    actor.listen(address, actor);
    inContext(
        () -> children.put(actor, address.spawn(context, "collective-" + spawned++, _ -> actor)));
    return actor;
  }

  private void inContext(Runnable action) {
    context.getSelf().tell(new InContext(action));
  }
}
