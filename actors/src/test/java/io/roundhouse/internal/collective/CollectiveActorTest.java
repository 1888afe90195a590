package io.roundhouse.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.ElementType;
import io.roundhouse.RankFailedException;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.loop.TestLoop;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Move;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** The pool and its actors, with the test in the place of the messaging actor. */
class CollectiveActorTest {
  private static final Fault LOST = Fault.rankFailed(1, "has ended");

  private final TestLoop loop = new TestLoop();
  private final Context context = new Context(Group.world(0, 2), loop.home, null, 0);
  private final Messaging at = Messaging.on(loop.loop);
  private final List<Run<?>> rounds = loop.inbox(at.rounds());
  private final List<MessagingActor.Command> messaging = loop.inbox(at.commands());
  private final LoopRef<Run<?>> runs = new LoopRef<>(loop.loop);
  private final BehaviorTestKit<CollectivePool.Command> pool =
      BehaviorTestKit.create(
          Behaviors.setup(
              akka -> new CollectivePool(akka, loop.loop, runs, at, 2, Assertions::fail)));
  private long number = 5;

  private Run<Void> start(MemorySegment input, MemorySegment output, Round... schedule) {
    Routine routine =
        Routine.of(new Signature(0, 0), ElementType.BYTE, 1, new Schedule(List.of(schedule), 0));
    Run<Void> run = new Run<>(context, routine, Span.of(input), Span.of(output), null);
    run.tag = number++;
    loop.tell(runs, run);
    return run;
  }

  private static MemorySegment bytes(int count) {
    return MemorySegment.ofArray(new byte[count]);
  }

  private static Round sends(int count) {
    return new Round(
        List.of(), Collections.nCopies(count, new Step.Send(1, new Range(Region.INPUT, 0, 8))));
  }

  private static Round copy(long bytes) {
    return new Round(
        List.of(
            new Step.Copy(new Range(Region.INPUT, 0, bytes), new Range(Region.OUTPUT, 0, bytes))),
        sends(1).transfers());
  }

  /** Returns the round's sends, which are all pending. */
  private List<Send> nextRound() {
    Run<?> run = rounds.removeFirst();
    List<Send> sends = new ArrayList<>();
    for (Move move : run.round().sends()) {
      sends.add(new Send(context, move.peer(), run.tag, run.input, false, false));
      sends.getLast().run = run;
    }
    run.pending = sends.size();
    return sends;
  }

  private void finish(Send send, Fault fault) {
    loop.run(() -> send.finish(fault));
  }

  @Test
  void aRoundStartsOnlyWhenAllOfTheLastHasEnded() {
    Run<Void> run = start(bytes(8), bytes(8), sends(2), sends(1));
    AtomicBoolean nonePending = new AtomicBoolean();
    pool.run(new CollectivePool.WhenNonePending(() -> nonePending.set(true)));
    List<Send> first = nextRound();
    finish(first.get(1), null);
    assertThat(rounds).isEmpty();
    finish(first.get(0), null);
    assertThat(run.isDone()).isFalse();
    assertThat(nonePending).isFalse();
    finish(nextRound().getFirst(), null);
    assertThat(run.toCompletableFuture()).isCompleted();
    assertThat(nonePending).isTrue();
    assertThat(context.isIdle()).isTrue();
    assertThat(start(bytes(8), bytes(8), sends(1)).runner)
        .as("the idle actor")
        .isSameAs(run.runner);
  }

  @Test
  void aLongLocalCopyGoesOneSliceAtATime() {
    int size = 3 * EventLoop.SLICE_BYTES;
    MemorySegment input = bytes(size).fill((byte) 1);
    MemorySegment output = bytes(size);
    var _ = start(input, output, copy(size));
    for (long slices = 1; slices < 3; slices++) {
      assertThat(output.mismatch(input)).isEqualTo(slices * EventLoop.SLICE_BYTES);
      assertThat(rounds).isEmpty();
      loop.turn();
    }
    assertThat(output.mismatch(input)).isEqualTo(-1);
    assertThat(nextRound()).hasSize(1);
  }

  @Test
  void aFailedTransferRevokesTheCallWhichEndsOnlyOnceItsBuffersAreFree() {
    Run<Void> run = start(bytes(8), bytes(8), sends(2), sends(1));
    List<Send> round = nextRound();
    finish(round.get(0), LOST);
    assertThat(messaging).containsExactly(new MessagingActor.Revoke(context, 5, LOST));
    assertThat(run.isDone()).isFalse();
    finish(round.get(1), null);
    assertThat(run.failure())
        .isInstanceOf(RankFailedException.class)
        .hasMessageEndingWith(LOST.reason());
    assertThat(rounds).isEmpty();
  }

  @Test
  void aLocalStepThatThrowsFailsThatRunAlone() {
    Run<Void> failing = start(bytes(8), bytes(8).asReadOnly(), copy(8));
    Run<Void> next = start(bytes(8), bytes(8), copy(8));
    finish(nextRound().getFirst(), null);
    assertThat(failing.failure()).hasMessageContaining("failed: a local copy or reduction threw");
    assertThat(next.toCompletableFuture()).isCompleted();
  }
}
