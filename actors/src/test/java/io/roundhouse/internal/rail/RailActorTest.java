package io.roundhouse.internal.rail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.shm.ShmTransport;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import io.roundhouse.internal.wire.WrittenFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two ranks' rail actors on shared memory, with test inboxes for all their neighbours. */
class RailActorTest {
  private static final int RING_BYTES = 4096;

  private static final class End {
    final int rank;
    final Device device;
    final TestInbox<RailActor.Command> self = TestInbox.create();
    final TestInbox<CopyActor.Command> copy = TestInbox.create();
    final TestInbox<Arrivals> arrivals = TestInbox.create();
    final List<Long> sequences = new ArrayList<>();
    long release = Arrivals.NO_RELEASE;
    final TestInbox<RailEvent> events = TestInbox.create();
    final TestInbox<ChunkReport> chunks = TestInbox.create();
    final List<RailEvent> reported = new ArrayList<>();
    final BehaviorTestKit<RailActor.Command> actor;
    final PortWatcher watcher;
    boolean onItsLoop = true;
    Lane lane;

    End(int rank) {
      this.rank = rank;
      PortOptions options =
          new PortOptions(
              rank, 2, RING_BYTES, 4096, 2, 1, JobSecret.generate(), null, TestRails.settings(""));
      device = new ShmTransport().open(List.of(), options);
      RailContext context =
          new RailContext(
              0,
              rank,
              device.ports().getFirst(),
              2,
              RING_BYTES,
              options.maxFrameBytes(),
              true,
              () -> onItsLoop,
              (task, _) -> task.run(),
              new Dialler(Thread::new, Assertions::fail),
              self.getRef(),
              copy.getRef(),
              TestInbox.<PostActor.Command>create().getRef(),
              TestInbox.<ProgressActor.Command>create().getRef(),
              arrivals.getRef(),
              events.getRef(),
              chunks.getRef());
      actor = BehaviorTestKit.create(new RailActor(context, Assertions::fail));
      watcher = new PortWatcher(context);
    }

    void read(Arrivals batch) {
      for (; batch.read < batch.count; batch.read++) {
        Arrivals.Frame frame = batch.frames[batch.read];
        if (frame.length > 0) {
          sequences.add(Frames.sequence(frame.inbox.ring, frame.offset));
        }
        release = Math.max(release, frame.release);
      }
    }

    void step(End other) {
      watcher.poll();
      arrivals.getAllReceived().forEach(this::read);
      self.getAllReceived().forEach(actor::run);
      for (RailEvent event : events.getAllReceived()) {
        switch (event) {
          case RailEvent.Relay(int _, LinkSetup setup) ->
              other.actor.run(new RailActor.Negotiate(rank, setup, () -> {}));
          case RailEvent.LinkUp up -> lane = up.lane();
          default -> reported.add(event);
        }
      }
    }
  }

  private final End a = new End(0);
  private final End b = new End(1);
  private final Receive<?> receive =
      new Receive<>(
          new Context(Group.world(0, 2), new Requests(null), null, 0),
          1,
          0,
          Contiguous.EMPTY,
          false);

  private void settle() {
    for (int i = 0; i < 8; i++) {
      a.step(b);
      b.step(a);
    }
  }

  private static OutgoingFrame numbered(int number) {
    byte[] frame = new byte[900];
    frame[0] = Frames.NOTICE;
    frame[8] = (byte) number;
    return new WrittenFrame(new FrameMemory(frame));
  }

  private Pull pull(long offset) {
    return new Pull(a.lane.link, 0, 7, receive, offset, 64, false, false, null, null);
  }

  @BeforeEach
  void connect() {
    a.actor.run(new RailActor.Connect(1, 0, 0));
    settle();
  }

  @AfterEach
  void close() {
    a.device.close();
    b.device.close();
  }

  @Test
  void framesWaitInOrderUntilThePeerReleasesItsRing() {
    IntStream.range(0, 6).forEach(i -> a.actor.run(new RailActor.Post(a.lane, numbered(i))));
    settle();
    assertThat(b.sequences).containsExactly(0L, 1L, 2L, 3L);
    assertThat(a.reported).endsWith(new RailEvent.Room(a.lane, true));

    b.actor.run(new RailActor.Release(b.lane.link, b.release));
    settle();
    assertThat(b.sequences).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(a.reported).endsWith(new RailEvent.Room(a.lane, false));
  }

  @Test
  void framesLeftUnreadComeAgainBeforeAnyNewOnes() {
    a.actor.run(new RailActor.Post(a.lane, numbered(0)));
    a.actor.run(new RailActor.Post(a.lane, numbered(1)));
    b.watcher.poll();
    b.arrivals.receiveMessage().read = 1;
    a.actor.run(new RailActor.Post(a.lane, numbered(2)));
    b.step(a);
    assertThat(b.sequences).containsExactly(1L);
    b.step(a);
    assertThat(b.sequences).containsExactly(1L, 2L);
  }

  @Test
  void aChunkThatComesForADetachedReceiveIsMarkedAsSuch() {
    a.actor.run(new RailActor.Ask(List.of(pull(0))));
    settle();
    int slot = ((CopyActor.Granted) b.copy.receiveMessage()).grants().getFirst().slot();
    a.actor.run(new RailActor.Detach(1, 7, receive));
    assertThat(a.chunks.hasMessages()).as("it waits for the copy actor").isFalse();
    ((CopyActor.Flush) a.copy.receiveMessage()).reply().run();
    a.chunks.expectMessage(new ChunkReport.Detached(1, 7));
    b.lane.link.postChunk(b.lane.link.claimChunk(slot), slot, 64);
    settle();
    assertThat(((CopyActor.Drain) a.copy.receiveMessage()).detached()).isTrue();
  }

  @Test
  void oneFrameGrantsAllFreeSlotsStraightToThePeersCopyActor() {
    a.actor.run(new RailActor.Ask(List.of(pull(0), pull(64), pull(128), pull(192))));
    settle();
    List<Grant> grants = ((CopyActor.Granted) b.copy.receiveMessage()).grants();
    assertThat(grants).extracting(Grant::offset).containsExactly(0L, 64L, 128L);
    assertThat(grants.getLast().slot()).isEqualTo(Link.SPARE_SLOT);
    assertThat(b.copy.hasMessages()).isFalse();

    int slot = grants.getFirst().slot();
    b.lane.link.postChunk(b.lane.link.claimChunk(slot), slot, 64);
    settle();
    CopyActor.Drain drain = (CopyActor.Drain) a.copy.receiveMessage();
    assertThat(drain.pull().offset()).isZero();
    a.actor.run(new RailActor.SlotDrained(drain.slot()));
    settle();
    assertThat(((CopyActor.Granted) b.copy.receiveMessage()).grants())
        .containsExactly(new Grant(7, 192, 64, slot, false, false));
  }

  @Test
  void aClosedLinkHandsBackAllThatItHeldAndIsReportedBehindThePipeline() {
    List<Pull> pulls = List.of(pull(0), pull(64), pull(128), pull(192));
    a.actor.run(new RailActor.Ask(pulls));
    a.actor.run(new RailActor.Close(1, 0, "a test", false));
    OutgoingFrame late = numbered(0);
    a.actor.run(new RailActor.Post(a.lane, late));
    assertThat(a.chunks.getAllReceived())
        .containsExactly(
            new ChunkReport.Unpulled(pulls.get(0), true),
            new ChunkReport.Unpulled(pulls.get(1), true),
            new ChunkReport.Unpulled(pulls.get(2), true),
            new ChunkReport.Unpulled(pulls.get(3), false));
    assertThat(a.events.getAllReceived()).containsExactly(new RailEvent.Unsent(a.lane, late));

    ((CopyActor.Closed) a.copy.receiveMessage()).reply().accept(List.of());
    a.events.expectMessage(
        new RailEvent.LinkDown(1, 0, 0, "a test", false, List.of(), List.of(), 0));
  }

  @Test
  void aPeerThatWasGivenUpKeepsItsSlotsUntilItHasEnded() {
    a.actor.run(new RailActor.Ask(List.of(pull(0), pull(64))));
    a.actor.run(new RailActor.Close(1, 0, "a test", false));
    assertThat(a.watcher.port.receiveSlots().anyFree()).isFalse();
    a.actor.run(new RailActor.PeerEnded(1));
    assertThat(a.watcher.port.receiveSlots().anyTaken()).isFalse();
  }

  @Test
  void aLateCloseLeavesANewerLinkAlone() {
    a.actor.run(new RailActor.Connect(1, 0, 1));
    settle();
    a.actor.run(new RailActor.Close(1, 0, "late", false));
    assertThat(List.of(a.lane.link, b.lane.link))
        .allMatch(link -> link.epoch() == 1 && !link.isClosed());
  }

  @Test
  void theLaneRefusesAnotherLoop() {
    a.onItsLoop = false;
    assertThatThrownBy(() -> a.lane.claim(8)).hasMessage("a lane was used off its loop");
  }
}
