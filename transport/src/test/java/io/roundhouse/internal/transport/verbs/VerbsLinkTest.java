package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.roundhouse.internal.transport.FrameCounter;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportFixture;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What only verbs can get wrong. Needs an RDMA port. */
@Tag("lab")
class VerbsLinkTest extends TransportFixture {
  /** So large that the queues run out before it does. */
  private static final int LARGE_RING = 256 * 1024;

  private TestPort a;
  private TestPort b;
  private Link aToB;
  private Link bToA;

  @Override
  protected Transport transport() {
    return new VerbsTransport();
  }

  private void openPair() {
    a = open(TestPort.options(0, RANKS, LARGE_RING, SLOT_BYTES, SLOTS));
    b = open(TestPort.options(1, RANKS, LARGE_RING, SLOT_BYTES, SLOTS));
    Pair pair = connect(a, b, 0);
    aToB = pair.near();
    bToA = pair.far();
  }

  private static int fillSendQueue(Link link) {
    int sent = 0;
    while (TestPort.trySend(link, payload(sent, 8))) {
      sent++;
    }
    return sent;
  }

  @Test
  void carriesManyMoreFramesThanSendSlotsBothWays() {
    openPair();
    run(
        new FrameStream(a, aToB, b, 3000, index -> payload(index, 1 + index % 300)),
        new FrameStream(b, bToA, a, 3000, index -> payload(-index, 16)));
  }

  @Test
  void waitsForAReceiverThatIsOutOfReceives() {
    openPair();
    FrameStream stream = new FrameStream(a, aToB, b, 4500, index -> payload(index, 8));
    // Only the sender is polled, so it gets through the receiver's receives and then stalls.
    do {
      assertThat(stream.sendSome()).isFalse();
      a.port.arm();
    } while (a.poll() > 0 || a.wakesWithin(1000));
    a.port.disarm();
    run(stream);
  }

  @Test
  void sendsACreditThatFoundTheSendQueueFull() {
    openPair();
    int longest = LARGE_RING / 4 - 64;
    for (int index = 0; index < 4; index++) {
      send(aToB, payload(index, longest));
    }
    await("the frames", () -> b.frames.size() == 4);
    assertThat(aToB.claimFrame(longest)).isEqualTo(Link.NO_ROOM);
    assertThat(fillSendQueue(bToA)).isEqualTo(128);
    bToA.release(b.frames.getLast().position());
    await("the credit", () -> a.rooms.contains(aToB));
    assertThat(aToB.claimFrame(longest)).isNotEqualTo(Link.NO_ROOM);
  }

  @Test
  void keepsASendSlotForAClaimedFrame() {
    openPair();
    assertThat(aToB.claimFrame(8)).isNotEqualTo(Link.NO_ROOM);
    Slot staged = aToB.claimChunk(0);
    int chunks = 0;
    while (aToB.postChunk(staged, 0, 8)) {
      chunks++;
    }
    assertThat(chunks).isEqualTo(127);
    aToB.postFrame();
    assertThat(nextFrame(b).length()).isEqualTo(8);
    await("room", () -> a.rooms.contains(aToB));
  }

  @Test
  void failsOnceWhenThePeersQueuePairIsGone() {
    openPair();
    bToA.close();
    send(aToB, payload(0, 8));
    await("a failure", () -> !a.failures.isEmpty());
    assertThat(aToB.claimFrame(8)).isEqualTo(Link.NO_ROOM);
    settle();
    assertThat(a.failures).singleElement().asString().contains("the peer does not answer");
  }

  @Test
  void aQueuePairThatBrokeWhileIdleCanBeMadeToShow() {
    openPair();
    QueuePair queuePair = ((VerbsLink) aToB).queuePair();
    queuePair.halt();
    QueuePair.provokeCompletion(((VerbsPort) a.port).domain().dataPath(), queuePair.address());
    await("a failure", () -> !a.failures.isEmpty());
    assertThat(a.failures).singleElement().asString().contains("the queue pair broke");
  }

  @Test
  void closingALinkKeepsTheWaitingFramesOfOthersInOrder() {
    openPair();
    Pair fromC = connect(open(TestPort.options(2, RANKS, LARGE_RING, SLOT_BYTES, SLOTS)), b, 0);
    fillSendQueue(fromC.near());
    FrameStream stream = new FrameStream(a, aToB, b, 300, index -> payload(index, 8));
    stream.sendSome();
    fromC.far().close();
    run(stream);
    assertThat(b.frames).isEmpty();
  }

  @Test
  void allocatesNothingToPostAndPoll() {
    openPair();
    FrameCounter counter = new FrameCounter();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // One clean round is enough, because linking and compiling allocate now and then.
    long allocated = Long.MAX_VALUE;
    for (int round = 0; round < 100 && allocated > 0 && counter.failure == null; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int goal = counter.frames + 64; counter.frames < goal && counter.failure == null; ) {
        if (aToB.claimFrame(8) != Link.NO_ROOM) {
          aToB.postFrame();
        }
        b.port.poll(counter);
        bToA.release(counter.position);
        a.port.poll(counter);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(counter.failure).isNull();
    assertThat(allocated).isZero();
  }

  @Test
  void opensForAThousandRanks() {
    TestPort near = open(TestPort.options(0, 1024, RING_BYTES, SLOT_BYTES, SLOTS));
    TestPort far = open(TestPort.options(1023, 1024, RING_BYTES, SLOT_BYTES, SLOTS));
    run(new FrameStream(near, connect(near, far, 0).near(), far, 300, i -> payload(i, 8)));
  }

  @Test
  void linksBeyondOneCompletionQueueCarryFramesAndWake() {
    int ranks = VerbsPort.LINKS_OF_A_QUEUE + 2;
    TestPort hub = open(TestPort.options(0, ranks, RING_BYTES, SLOT_BYTES, SLOTS));
    Pair first = connect(hub, open(1), 0);
    IntStream.range(2, ranks - 1).forEach(peer -> hub.port.createLink(peer, 0));
    Pair last =
        connect(hub, open(TestPort.options(ranks - 1, ranks, RING_BYTES, SLOT_BYTES, SLOTS)), 0);

    for (Pair pair : List.of(last, first, last)) {
      hub.port.arm();
      send(pair.far(), payload(1, 8));
      assertThat(hub.wakesWithin(DEADLINE_MILLIS)).isTrue();
      hub.port.disarm();
      assertThat(nextFrame(hub).link()).isEqualTo(pair.near());
    }
  }
}
