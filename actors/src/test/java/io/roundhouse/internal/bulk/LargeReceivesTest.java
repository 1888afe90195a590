package io.roundhouse.internal.bulk;

import static io.roundhouse.internal.rail.TestRails.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.roundhouse.ElementType;
import io.roundhouse.Status;
import io.roundhouse.TruncatedMessageException;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.TestRails;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The test plays the rails, and so decides when each chunk comes. */
class LargeReceivesTest {
  private static final Fault FAULT = Fault.of(Fault.Kind.OTHER, "a test");
  private static final Topic TOPIC = new Topic(Group.WORLD, 3, false);

  private TestRails rails;
  private Bulk bulk;
  private Peer peer;
  private Bulk.With large;

  private void setUp(int count, String settings) {
    rails = new TestRails(0, 3, count, settings);
    bulk = new Bulk(rails.settings, new Waits(), new Shelf(), Runnable::run, rails.clock);
    peer = rails.peer(1);
    large = bulk.with(peer);
  }

  private Receive<Status> receive(Peer from, int bytes) {
    return new Receive<>(rails.world, from.rank, 3, TestRails.bytes(bytes), false);
  }

  private static Envelope envelope(Peer from, long message, long bytes, boolean started) {
    return new Envelope(
        message,
        Group.WORLD,
        from.rank,
        3,
        ElementType.BYTE,
        bytes,
        false,
        null,
        started,
        null,
        false);
  }

  private Receive<Status> start(long message, int bytes) {
    Receive<Status> receive = receive(peer, bytes);
    large.receives().start(receive, envelope(peer, message, bytes, false), null);
    return receive;
  }

  private void startInTurn(Peer from, int turn) {
    Receive<Status> receive = receive(from, 8 * CHUNK);
    receive.turn = turn;
    bulk.with(from).receives().start(receive, envelope(from, 7, 8 * CHUNK, false), null);
  }

  private void arrive(Pull pull) {
    large.receives().onDrained(pull, null);
  }

  private List<Object> toldPeer() {
    return TestRails.link(peer, 0).takeDecoded();
  }

  private RailActor.Advertise advertise(Receive<?> receive) {
    large.advertiser().advertise(receive);
    return (RailActor.Advertise) rails.toldRail(0).getFirst();
  }

  @Test
  void aWindowOfChunksIsUnderWayAndTheLastToArriveEndsTheReceive() {
    setUp(1, "");
    Receive<Status> receive = start(7, 2 * CHUNK + 10);
    List<Pull> first = rails.asked(0);
    assertThat(first)
        .extracting(Pull::offset, Pull::length)
        .containsExactly(tuple(0L, CHUNK), tuple((long) CHUNK, CHUNK));
    arrive(first.get(1));
    List<Pull> last = rails.asked(0);
    assertThat(last).extracting(Pull::offset, Pull::length).containsExactly(tuple(2L * CHUNK, 10));
    arrive(last.getFirst());
    assertThat(receive.isDone()).isFalse();
    arrive(first.get(0));
    assertThat(receive.toCompletableFuture())
        .isCompletedWithValue(new Status(1, 3, 2 * CHUNK + 10));
    assertThat(large.receives().isEmpty()).isTrue();
  }

  @Test
  void chunksStartSmallAndGrowToTheLargest() {
    setUp(
        1,
        "pipeline { first-chunk = 1KiB, growth = 2, largest-chunk = 24KiB, window = 8, port-window = 1MiB }");
    var _ = start(7, 64 << 10);
    assertThat(rails.asked(0))
        .extracting(pull -> pull.length() >> 10)
        .containsExactly(8, 16, 24, 16);
  }

  @Test
  void aMessageBehindAnotherIsSaidToHaveMatchedAndKeepsItsPlace() {
    setUp(1, "");
    var _ = start(7, 3 * CHUNK);
    var _ = start(8, CHUNK);
    assertThat(toldPeer()).containsExactly(new Notice.Matched(8));
    rails.asked(0).forEach(this::arrive);
    assertThat(rails.asked(0)).extracting(Pull::message).containsExactly(7L, 8L);
  }

  @Test
  void aMessageThatIsTooLongIsNeverAskedFor() {
    setUp(1, "");
    Receive<Status> receive = receive(peer, CHUNK);
    large.receives().start(receive, envelope(peer, 7, CHUNK + 1, false), null);
    assertThat(receive.failure()).isInstanceOf(TruncatedMessageException.class);
    assertThat(rails.asked(0)).isEmpty();
    assertThat(toldPeer()).containsExactly(new Notice.Done(7));
  }

  @Test
  void aFailedReceiveAsksForNoMoreAndEndsOnlyOnceNoRailWritesItsBuffer() {
    setUp(1, "");
    Receive<Status> receive = start(7, 5 * CHUNK);
    List<Pull> pulls = rails.asked(0);
    large.receives().onDrained(pulls.get(0), FAULT);
    assertThat(toldPeer()).containsExactly(new Notice.Done(7));
    assertThat(receive.isDone()).isFalse();
    arrive(pulls.get(1));
    assertThat(receive.failure()).hasMessageEndingWith("a test");
    assertThat(rails.asked(0)).isEmpty();
  }

  @Test
  void anOverdueReceiveEndsOnceEveryRailHasDetachedItAlthoughChunksAreOwed() {
    setUp(2, "");
    Receive<Status> receive = start(7, CHUNK);
    large.receives().expire(7, FAULT);
    assertThat(List.of(rails.toldRail(0), rails.toldRail(1)))
        .allSatisfy(told -> assertThat(told).endsWith(new RailActor.Detach(1, 7, receive)));
    large.receives().onDetached(7);
    assertThat(receive.isDone()).isFalse();
    large.receives().onDetached(7);
    assertThat(receive.failure()).hasMessageEndingWith("a test");
  }

  @Test
  void aLostChunkIsAskedForOnAnotherRailOnceBothEndsHaveClosedItsLink() {
    setUp(2, "rails.policy = round-robin");
    Receive<Status> receive = start(7, 2 * CHUNK);
    Pull lost = rails.asked(0).getFirst();
    arrive(rails.asked(1).getFirst());
    large.receives().onUnpulled(lost, true);
    assertThat(large.losses().onClosedHere(0, 0, List.of())).isEmpty();
    assertThat(rails.asked(1)).isEmpty();
    large.losses().onClosedThere(0, 0, 0).forEach(large.receives()::retry);
    List<Pull> again = rails.asked(1);
    assertThat(again)
        .extracting(Pull::offset, Pull::repeated)
        .containsExactly(tuple(lost.offset(), true));
    arrive(again.getFirst());
    assertThat(receive.toCompletableFuture()).isCompleted();
  }

  @Test
  void sendersInTurnShareOnePortWindowAndTheOneWithLeastUnderWayIsNext() {
    setUp(1, "pipeline.window = 8");
    Peer late = rails.peer(2);
    startInTurn(peer, 0);
    startInTurn(late, 1);
    List<Pull> first = rails.asked(0);
    assertThat(first).extracting(pull -> pull.link().peer()).containsExactly(1, 1, 1);
    first.forEach(this::arrive);
    assertThat(rails.asked(0)).extracting(pull -> pull.link().peer()).containsExactly(2, 1, 1);
  }

  @Test
  void aSenderWithoutALinkTakesNoRoomFromTheOthersTurns() {
    setUp(1, "pipeline.window = 8");
    startInTurn(peer, 0);
    assertThat(rails.asked(0)).hasSize(3);
    peer.routes.on(0).stopUsing(0);
    startInTurn(rails.peer(2), 1);
    assertThat(rails.asked(0)).extracting(pull -> pull.link().peer()).containsExactly(2, 2, 2);
  }

  @Test
  void aReceiveAdoptsTheChunkThatWasStartedForItAndAsksOnlyForTheRest() {
    setUp(1, "");
    Receive<Status> receive = receive(peer, 2 * CHUNK);
    RailActor.Advertise advertised = advertise(receive);
    Envelope envelope = envelope(peer, 7, 2 * CHUNK, true);
    large.receives().start(receive, envelope, large.advertiser().onEnvelope(envelope, receive));
    List<RailActor.Command> told = rails.toldRail(0);
    assertThat(((RailActor.Adopt) told.get(0)).advertised()).isEqualTo(advertised);
    assertThat(((RailActor.Ask) told.get(1)).pulls())
        .extracting(Pull::offset)
        .containsExactly((long) CHUNK);
    assertThat(peer.advertised).isZero();
  }

  @Test
  void aChunkStartedForAWithdrawnReceiveGoesToNoOther() {
    setUp(1, "");
    RailActor.Advertise advertised = advertise(receive(peer, CHUNK));
    assertThat(large.advertiser().onEnvelope(envelope(peer, 7, CHUNK, true), receive(peer, CHUNK)))
        .isNull();
    assertThat(rails.toldRail(0)).containsExactly(new RailActor.Unadvertise(advertised, true));
  }

  @Test
  void aRetractedSlotStaysTakenAndItsTopicUnadvertisedUntilTheSenderHasAnswered() {
    setUp(1, "");
    Receive<Status> receive = receive(peer, CHUNK);
    RailActor.Advertise advertised = advertise(receive);
    large.advertiser().retract(receive);
    large.advertiser().advertise(receive(peer, CHUNK));
    assertThat(toldPeer()).containsExactly(new Notice.Retract(TOPIC));
    assertThat(rails.toldRail(0)).isEmpty();
    large.advertiser().onRetracted(TOPIC);
    assertThat(rails.toldRail(0)).containsExactly(new RailActor.Unadvertise(advertised, false));
  }
}
