package io.roundhouse.internal.collective;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import io.roundhouse.ElementType;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.transfer.Transfers;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class CollectiveActorTest {
  private static final Fault LOST = Fault.rankFailed(1, "has ended");
  private static final Group GROUP = Group.world(0, 2);

  private static final class TestCall implements Call {
    @Override
    public Signature signature() {
      return new Signature(0, 0);
    }

    @Override
    public String name() {
      return "test";
    }

    @Override
    public String describeMismatch(int peer, Signature theirs) {
      return "";
    }
  }

  private final TestInbox<CollectiveActor.Command> self = TestInbox.create();
  private final TestInbox<Transfers> rounds = TestInbox.create();
  private final TestInbox<MessagingActor.Command> messaging = TestInbox.create();
  private final TestInbox<CollectivePool.Command> pool = TestInbox.create();
  private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
  private final BehaviorTestKit<CollectiveActor.Command> actor =
      BehaviorTestKit.create(
          new CollectiveActor(
              self.getRef(),
              new CollectiveActor.Wiring(
                  rounds.getRef(), messaging.getRef(), pool.getRef(), deferred::add),
              Assertions::fail));
  private final List<Object> ends = new ArrayList<>();

  private void start(MemorySegment input, MemorySegment output, Round... schedule) {
    Routine routine =
        new Routine(
            new TestCall(),
            new Script(new Schedule(List.of(schedule), 0)),
            ElementType.BYTE,
            1,
            null,
            null);
    Run.Plan plan =
        new Run.Plan(
            routine,
            Extent.whole(Span.of(input), ElementType.BYTE),
            Extent.whole(Span.of(output), ElementType.BYTE));
    actor.run(
        new Run(
            GROUP,
            5,
            plan,
            new Outcome<>() {
              @Override
              public void succeed(Void result) {
                ends.add("done");
              }

              @Override
              public void fail(Fault fault, Object operation) {
                ends.add(fault);
              }
            }));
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

  private Transfers nextRound() {
    Transfers round = rounds.receiveMessage();
    round.onStarted();
    return round;
  }

  private void settle() {
    while (self.hasMessages()) {
      actor.run(self.receiveMessage());
    }
  }

  @Test
  void aRoundStartsOnlyWhenAllOfTheLastHasEnded() {
    start(bytes(8), bytes(8), sends(2), sends(1));
    Transfers first = nextRound();
    first.sends[1].succeed();
    assertThat(self.hasMessages()).isFalse();
    first.sends[0].succeed();
    settle();
    assertThat(ends).isEmpty();
    nextRound().sends[0].succeed();
    settle();
    assertThat(ends).containsExactly("done");
    pool.expectMessage(new CollectivePool.Idle(self.getRef(), GROUP.context()));
  }

  @Test
  void aLongLocalCopyGoesOneSliceAtATime() {
    int size = 3 * EventLoop.SLICE_BYTES;
    MemorySegment input = bytes(size).fill((byte) 1);
    MemorySegment output = bytes(size);
    start(input, output, copy(size));
    for (long slices = 1; slices < 3; slices++) {
      assertThat(output.mismatch(input)).isEqualTo(slices * EventLoop.SLICE_BYTES);
      assertThat(rounds.hasMessages()).isFalse();
      deferred.remove().run();
      settle();
    }
    assertThat(output.mismatch(input)).isEqualTo(-1);
    assertThat(nextRound().sends).hasSize(1);
  }

  @Test
  void aFailedTransferRevokesTheCallWhichEndsOnlyOnceItsBuffersAreFree() {
    start(bytes(8), bytes(8), sends(2), sends(1));
    Transfers round = nextRound();
    round.sends[0].fail(LOST);
    settle();
    messaging.expectMessage(new MessagingActor.Revoke(GROUP, 5, LOST));
    assertThat(ends).isEmpty();
    round.sends[1].succeed();
    settle();
    assertThat(ends).containsExactly(LOST);
    assertThat(rounds.hasMessages()).isFalse();
  }

  @Test
  void aLocalStepThatThrowsFailsThatRunAlone() {
    start(bytes(8), bytes(8).asReadOnly(), copy(8));
    settle();
    start(bytes(8), bytes(8), copy(8));
    nextRound().sends[0].succeed();
    settle();
    assertThat(((Fault) ends.getFirst()).reason()).startsWith("a local copy or reduction threw");
    assertThat(ends).hasSize(2).endsWith("done");
  }
}
