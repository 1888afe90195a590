package io.roundhouse.internal.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.CancelledException;
import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.ElementType;
import io.roundhouse.Preview;
import io.roundhouse.RankFailedException;
import io.roundhouse.RevokedException;
import io.roundhouse.Status;
import io.roundhouse.TimedOutException;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Probe;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.rail.Arrivals;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages differ in length, so that a receive's status shows which one it took. */
class MessagingActorTest {
  private static final Fault REVOKED = Fault.of(Fault.Kind.REVOKED, "a test");
  private static final Signature CALL =
      Signature.of(Operation.BROADCAST.ordinal(), ElementType.BYTE.ordinal(), 0, 0, 8);
  private static final int LARGE = 2000;

  private List<TestRank> job;
  private TestRank a;
  private TestRank b;

  private void setUp(int ranks, String settings) {
    job = TestRank.job(ranks, settings);
    a = job.get(0);
    b = job.get(1);
  }

  private void settle() {
    TestRank.settle(job);
  }

  private static long count(Receive<Status> receive) {
    assertThat(receive.isDone()).isTrue();
    return receive.join().count();
  }

  private static FrameMemory collectiveFrame(long sequence, long number, Signature signature) {
    Envelope envelope =
        new Envelope(
            sequence,
            Group.WORLD,
            0,
            number,
            ElementType.BYTE,
            8,
            true,
            signature,
            false,
            null,
            false);
    FrameMemory frame = new FrameMemory(new byte[envelope.frameBytes()]);
    envelope.writeTo(frame, 0);
    return frame;
  }

  private static Findings sweep(TestRank rank, long now) {
    List<Findings> found = new ArrayList<>();
    rank.tell(new MessagingActor.Sweep(now, null, false, found::add));
    return found.getFirst();
  }

  @Test
  void aStoredMessageOutlivesItsFrameAndTheSendersBuffer() {
    setUp(2, "");
    byte[] data = {1, 2, 3};
    Send send =
        a.start(new Send(a.world, 1, 5, Contiguous.of(data, 3, ElementType.BYTE), false, false));
    assertThat(send.toCompletableFuture()).isCompleted();
    Arrays.fill(data, (byte) 0);
    settle();
    b.link(0).inbox().fill((byte) -1);
    Receive<Status> receive =
        b.start(
            new Receive<>(
                b.world, Entry.ANY, Entry.ANY, Contiguous.of(data, 3, ElementType.BYTE), false));
    assertThat(receive.toCompletableFuture()).isCompletedWithValue(new Status(0, 5, 3));
    assertThat(data).containsExactly(1, 2, 3);
  }

  @Test
  void messagesMatchOnceAndInTheirSendersOrderHoweverTheirFramesCome() {
    setUp(2, "");
    IntStream.rangeClosed(1, 3)
        .forEach(
            bytes -> {
              var _ = a.send(1, 0, bytes);
            });
    List<FrameMemory> frames = a.link(1).takeFrames();
    List<Receive<Status>> receives = Stream.generate(() -> b.receive(0, 0)).limit(4).toList();
    b.arrive(0, List.of(frames.get(2), frames.get(1), frames.get(2)), false);
    assertThat(receives).noneMatch(Receive::isDone);
    b.arrive(0, List.of(frames.get(0), frames.get(1)), false);
    assertThat(receives.subList(0, 3))
        .extracting(MessagingActorTest::count)
        .containsExactly(1L, 2L, 3L);
    assertThat(receives.getLast().isDone()).isFalse();
  }

  @Test
  void aFrameWithoutAReceiveStaysInItsBatchOnlyBehindAnother() {
    setUp(2, "");
    IntStream.rangeClosed(1, 3)
        .forEach(
            bytes -> {
              var _ = a.send(1, 0, bytes);
            });
    Receive<Status> first = b.receive(0, 0);
    Arrivals batch = b.arrive(0, a.link(1).takeFrames(), true);
    assertThat(count(first)).isOne();
    assertThat(batch.read).isOne();
    assertThat(b.world.stored()).isEmpty();

    b.loop.tell(b.at.arrivals(), batch);
    assertThat(batch.read).as("the batch always moves on").isEqualTo(2);
    assertThat(count(b.receive(0, 0))).isEqualTo(2);
    Receive<Status> last = b.receive(0, 0);
    b.loop.tell(b.at.arrivals(), batch);
    assertThat(count(last)).isEqualTo(3);
    assertThat(
            b.rails
                .topology
                .rules()
                .rails()
                .getFirst()
                .counters()
                .get(Counters.Kind.BYTES_RECEIVED))
        .isEqualTo(6);
  }

  @Test
  void sendsPastTheCreditWaitAndEachReceiveLetsOneGo() {
    setUp(2, "messages.unexpected-envelopes = 2");
    List<Send> sends = IntStream.rangeClosed(1, 4).mapToObj(bytes -> a.send(1, 0, bytes)).toList();
    settle();
    assertThat(sends).extracting(Send::isDone).containsExactly(true, true, false, false);
    assertThat(sweep(a, 0).longest().describe())
        .endsWith("past roundhouse.messages.unexpected-envelopes");
    for (int received = 1; received <= 4; received++) {
      assertThat(count(b.receive(0, 0))).isEqualTo(received);
      settle();
      assertThat(sends).filteredOn(Send::isDone).hasSize(Math.min(4, received + 2));
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 80", "1, 50"})
  void allSendersTogetherKeepToTheRanksBoundAndOneMayBorrow(int senders, int taken) {
    setUp(5, "messages { unexpected-envelopes = 60, unexpected-total = 80 }");
    List<Send> sends =
        IntStream.range(0, 100 * senders)
            .mapToObj(i -> job.get(1 + i % senders).send(0, 0, 0))
            .toList();
    settle();
    assertThat(sends).filteredOn(Send::isDone).hasSize(taken);
    assertThat(a.world.stored()).hasSize(taken);
  }

  @Test
  void noSendOvertakesOneThatWaitsForRoom() {
    setUp(2, "");
    a.link(1).isFull = true;
    Send first = a.send(1, 0, 1);
    a.link(1).isFull = false;
    Send second = a.send(1, 0, 2);
    assertThat(List.of(first, second)).noneMatch(Send::isDone);
    a.onRoom(1);
    assertThat(a.link(1).takeDecoded())
        .extracting(it -> ((Envelope) it).bytes())
        .containsExactly(1L, 2L);
  }

  @Test
  void aProbeLeavesItsMessageAndAWithdrawnReceiveTakesNone() {
    setUp(2, "");
    Receive<Status> withdrawn = b.receive(0, 5);
    Probe<Status> probe = b.start(new Probe<>(b.world, Entry.ANY, 5, false, Preview::status));
    b.tell(new MessagingActor.Withdraw(withdrawn, Fault.CANCELLED));
    var _ = a.send(1, 5, 3);
    settle();
    assertThat(withdrawn.failure()).isInstanceOf(CancelledException.class);
    assertThat(probe.toCompletableFuture()).isCompletedWithValue(new Status(0, 5, 3));
    assertThat(count(b.receive(0, 5))).isEqualTo(3);
  }

  @Test
  void revokingOneCallSparesTheOthersAndDropsItsLateMessages() {
    setUp(2, "");
    Run<Void> revoked = b.collective(1, 0, CALL);
    Run<Void> other = b.collective(2, 0, CALL);
    Receive<Status> sameTag = b.receive(0, 1);
    b.tell(new MessagingActor.Revoke(b.world, 1, REVOKED));
    b.tell(new MessagingActor.Revoke(b.world, 1, REVOKED));
    assertThat(revoked.failure()).isInstanceOf(RevokedException.class);
    assertThat(b.relays)
        .containsExactly(
            new RelayActor.Spread(
                b.world.group.others(), new Notice.Revoke(Group.WORLD, 1, REVOKED)));
    b.arrive(0, List.of(collectiveFrame(0, 1, CALL), collectiveFrame(1, 2, CALL)), false);
    assertThat(other.toCompletableFuture()).isCompleted();
    assertThat(sameTag.isDone()).isFalse();
    assertThat(b.world.stored()).isEmpty();
  }

  @Test
  void aPeersRevocationOfAllFailsWhatWaitsAndWhatStartsLater() {
    setUp(2, "");
    var _ = a.send(1, 9, 1);
    settle();
    b.link(0).isFull = true;
    List<Promise<?>> failing =
        new ArrayList<>(List.of(b.receive(0, 1), b.send(0, 1, 1), b.collective(1, 0, CALL)));
    Notice.Revoke notice = new Notice.Revoke(Group.WORLD, Notice.Revoke.EVERYTHING, REVOKED);
    a.loop.tell(a.at.links(), new LinkActor.Tell(1, notice));
    settle();
    failing.addAll(List.of(b.receive(0, 9), b.send(0, 1, 1)));
    assertThat(failing).extracting(Promise::failure).allMatch(RevokedException.class::isInstance);
    assertThat(b.world.stored()).isEmpty();
    assertThat(b.news).containsExactly(new News.Revoked(b.world.group, notice));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageOfAnotherCallEndsTheCommunicatorAlthoughNoReceiveTakesIt(boolean comesFirst) {
    setUp(3, "");
    List<FrameMemory> frames = List.of(collectiveFrame(0, 1, new Signature(CALL.call(), 9)));
    Receive<Status> bystander = b.receive(2, 0);
    b.arrive(0, comesFirst ? frames : List.of(), false);
    Run<Void> run = b.collective(1, 2, CALL);
    b.arrive(0, comesFirst ? List.of() : frames, false);
    assertThat(run.failure())
        .isInstanceOf(CollectiveMismatchException.class)
        .hasMessageContaining("rank 0 called broadcast(9 BYTE, root 0)");
    assertThat(bystander.failure()).isInstanceOf(CollectiveMismatchException.class);
  }

  @Test
  void aClosedCommunicatorServesWhatIsPendingAndRejectsTheRest() {
    setUp(2, "");
    Receive<Status> pending = b.receive(0, 1);
    var _ = a.send(1, 2, LARGE);
    settle();
    b.tell(new MessagingActor.Close(b.world));
    assertThat(b.receive(0, 2).failure()).hasMessageEndingWith(Fault.CLOSED_MEANWHILE.reason());
    var _ = a.send(1, 3, LARGE);
    var _ = a.send(1, 1, 4);
    b.arrive(0, a.link(1).takeFrames(), false);
    assertThat(count(pending)).isEqualTo(4);
    assertThat(b.link(0).takeDecoded())
        .extracting(it -> ((Notice.Reject) it).message())
        .containsExactly(0L, 1L);
    assertThat(b.world.stored()).isEmpty();
  }

  @Test
  void aClosingPeersMessagesCanStillBeReceivedButNothingWaitsForMore() {
    setUp(2, "");
    Receive<Status> hopeless = b.receive(0, 1);
    var _ = a.send(1, 2, 3);
    CompletableFuture<Void> closed = new CompletableFuture<>();
    a.loop.tell(a.at.links(), new LinkActor.Close(() -> closed.complete(null)));
    a.loop.tell(a.at.links(), new LinkActor.AllTold());
    assertThat(closed).isNotDone();
    settle();
    assertThat(closed).isDone();
    assertThat(hopeless.failure()).isInstanceOf(RankFailedException.class);
    assertThat(count(b.receive(0, 2))).isEqualTo(3);
  }

  @Test
  void aDeadlineFailsOnlyWhatASweepHadSeenByThen() {
    setUp(2, "");
    Receive<Status> old = b.receive(0, 1);
    assertThat(sweep(b, 10).count()).isOne();
    Receive<Status> young = b.receive(0, 2);
    assertThat(sweep(b, 20).longest().sinceNanos()).isEqualTo(10);
    b.tell(new MessagingActor.Expire(19, Duration.ofSeconds(1)));
    assertThat(old.failure()).isInstanceOf(TimedOutException.class);
    assertThat(young.isDone()).isFalse();
  }
}
