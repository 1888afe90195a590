package io.roundhouse.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.roundhouse.internal.transport.TestPort.Frame;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What every transport promises. A subclass supplies the transport. */
public abstract class TransportContract extends TransportFixture {
  private TestPort a;
  private TestPort b;
  private Link aToB;
  private Link bToA;

  private void openPair() {
    a = open(0);
    b = open(1);
    link(0);
  }

  /** A link may finish connecting only as both its ports are polled. */
  private void openWorkingPair() {
    openPair();
    exchange(payload(0, 8));
    Slot staged = sendChunk(aToB, 0, payload(0, 8));
    expectChunk(b, bToA, 0, payload(0, 8));
    aToB.recycle(staged);
  }

  private void link(long epoch) {
    Pair pair = connect(a, b, epoch);
    aToB = pair.near();
    bToA = pair.far();
  }

  @Test
  void describesItsPortsAndLinks() {
    openPair();
    assertThat(a.port.address().transport()).isEqualTo(transport().name());
    assertThat(a.port.address().name()).isEqualTo(portOf(0).name());
    assertThat(a.port.receiveSlots().size()).isEqualTo(SLOTS);
    assertThat(a.port.receiveSlots().get(SLOTS - 1).memory().byteSize()).isEqualTo(SLOT_BYTES);
    assertThat(aToB.peer()).isEqualTo(1);
    assertThat(aToB.outbox().isNative()).isTrue();
    assertThat(aToB.inbox().isNative()).isTrue();
  }

  @Test
  void refusesAnEndWithAnotherRingSize() {
    Link near = open(0).port.createLink(1, 0);
    Link far =
        open(TestPort.options(1, RANKS, 2 * RING_BYTES, SLOT_BYTES, SLOTS)).port.createLink(0, 0);
    assertThatThrownBy(() -> near.connect(far.offer())).isInstanceOf(TransportException.class);
  }

  @Test
  void carriesEveryFrameLengthInOrderAcrossRingWraps() {
    openPair();
    run(new FrameStream(a, aToB, b, MAX_FRAME_BYTES, index -> payload(index, index + 1)));
  }

  @Test
  void neverStallsWhileLessThanAQuarterIsUnreleased() {
    openPair();
    run(
        new FrameStream(
            a, aToB, b, 400, i -> payload(i, i % 3 == 0 ? 1 + i * 37 % 900 : MAX_FRAME_BYTES)));
  }

  @Test
  void carriesBothDirectionsAtOnce() {
    openPair();
    run(
        new FrameStream(a, aToB, b, 600, index -> payload(index, 1 + index % 200)),
        new FrameStream(b, bToA, a, 600, index -> payload(-index, 1 + index * 7 % 900)));
  }

  @Test
  void keepsManyPeersApart() {
    TestPort hub = open(0);
    List<FrameStream> streams = new ArrayList<>();
    for (int rank = 1; rank < RANKS; rank++) {
      TestPort spoke = open(rank);
      Pair pair = connect(hub, spoke, 0);
      long seed = 1000L * rank;
      streams.add(new FrameStream(hub, pair.near(), spoke, 60, i -> payload(seed + i, 150)));
      streams.add(new FrameStream(spoke, pair.far(), hub, 60, i -> payload(-seed - i, 150)));
    }
    run(streams.toArray(FrameStream[]::new));
  }

  @Test
  void keepsUnreleasedFramesAndReportsRoomAfterARelease() {
    openPair();
    int sent = fillRing(a, aToB, 100);
    await("all frames", () -> b.frames.size() == sent);
    assertThat(aToB.claimFrame(100)).isEqualTo(Link.NO_ROOM);
    int index = 0;
    for (Frame frame : b.frames) {
      assertThat(frame.bytes()).isEqualTo(payload(index++, 100));
    }
    bToA.release(b.frames.getLast().position());
    await("room", () -> a.rooms.contains(aToB));
    b.frames.clear();
    send(aToB, payload(7, MAX_FRAME_BYTES));
    assertThat(nextFrame(b).bytes()).isEqualTo(payload(7, MAX_FRAME_BYTES));
  }

  @Test
  void keepsUnacknowledgedFramesForAnotherRailEvenWhenClosed() {
    openPair();
    assertThat(unacknowledged(a.port.createLink(2, 0))).isEmpty();
    for (int index = 0; index < 11; index++) {
      exchange(payload(index, 300));
    }
    List<byte[]> kept = List.of(payload(1, 300), payload(2, 700), payload(3, 1));
    kept.forEach(frame -> send(aToB, frame));
    // Less than a quarter of the ring may go untold until a frame goes the other way.
    send(bToA, payload(0, 1));
    aToB.claimFrame(50);
    await("the releases", () -> unacknowledged(aToB).size() <= kept.size());
    aToB.close();
    assertThat(unacknowledged(aToB))
        .containsExactlyElementsOf(aToB.retainsChunks() ? kept : List.of());
  }

  @Test
  void forgetsAClaimThatIsNotPosted() {
    openPair();
    for (int index = 0; index < 40; index++) {
      await("room", () -> aToB.claimFrame(MAX_FRAME_BYTES) != Link.NO_ROOM);
      long offset = aToB.claimFrame(MAX_FRAME_BYTES);
      aToB.outbox().asSlice(offset, MAX_FRAME_BYTES).fill((byte) -1);
      exchange(payload(index, 200));
    }
    settle();
    assertThat(b.frames).isEmpty();
  }

  @Test
  void neverReadsStalePayloadAsAFrame() {
    openPair();
    // Copies of the ring itself are the payload most like the transport's own headers.
    for (int lap = 0; lap < 4; lap++) {
      for (int index = 0; index < RING_BYTES / 64; index++) {
        exchange(payload(index, 8));
      }
      byte[] ring = bToA.inbox().asSlice(8 + 64L * lap, MAX_FRAME_BYTES).toArray(JAVA_BYTE);
      for (int index = 0; index < 5; index++) {
        exchange(ring);
      }
    }
    settle();
    assertThat(b.frames).isEmpty();
  }

  @Test
  void carriesChunksFromOneByteToAFullSlot() {
    openPair();
    int[] lengths = {1, 2, 7, 8, 63, 64, 65, 1023, 1024, 4097, SLOT_BYTES - 1, SLOT_BYTES};
    for (int index = 0; index < lengths.length; index++) {
      byte[] chunk = payload(index, lengths[index]);
      Slot staged = sendChunk(aToB, index % SLOTS, chunk);
      expectChunk(b, bToA, index % SLOTS, chunk);
      aToB.recycle(staged);
    }
  }

  @Test
  void keepsChunksInOrderWhileTheFrameRingIsFull() {
    openPair();
    fillRing(a, aToB, 100);
    for (int round = 0; round < 20; round++) {
      List<Slot> staged = new ArrayList<>();
      for (int slot = SLOTS - 1; slot >= 0; slot--) {
        staged.add(sendChunk(aToB, slot, payload(round + slot, 1000)));
      }
      for (int slot = SLOTS - 1; slot >= 0; slot--) {
        expectChunk(b, bToA, slot, payload(round + slot, 1000));
      }
      staged.forEach(aToB::recycle);
    }
  }

  @Test
  void sharesReceiveSlotsAmongPeers() {
    openPair();
    Pair fromC = connect(open(2), b, 0);
    for (int slot = 0; slot < SLOTS; slot++) {
      Slot staged = sendChunk(aToB, slot, payload(1, 500));
      expectChunk(b, bToA, slot, payload(1, 500));
      aToB.recycle(staged);
      staged = sendChunk(fromC.near(), slot, payload(2, 500));
      expectChunk(b, fromC.far(), slot, payload(2, 500));
      fromC.near().recycle(staged);
    }
  }

  @Test
  void runsOutOfStagingSlotsOnlyIfItRetainsChunks() {
    openPair();
    Link aToC = connect(a, open(2), 0).near();
    Slot last = null;
    for (int slot = 0; slot < SLOTS; slot++) {
      last = aToB.claimChunk(slot);
      assertThat(last).isNotNull();
    }
    assertThat(aToC.claimChunk(0) == null).isEqualTo(aToB.retainsChunks());
    aToB.close();
    aToB.recycle(last);
    assertThat(aToC.claimChunk(1)).isNotNull();
  }

  @Test
  void wakesForEachFrame() {
    openWorkingPair();
    for (int round = 0; round < 5; round++) {
      expectWake(b, () -> send(aToB, payload(0, 8)), () -> !b.frames.isEmpty());
      b.frames.clear();
    }
  }

  @Test
  void wakesForAChunk() {
    openWorkingPair();
    expectWake(b, () -> sendChunk(aToB, 0, payload(0, 100)), () -> !b.chunks.isEmpty());
  }

  @Test
  void wakesForRoom() {
    openPair();
    int sent = fillRing(a, aToB, 100);
    await("all frames", () -> b.frames.size() == sent);
    expectWake(a, () -> bToA.release(b.frames.getLast().position()), () -> !a.rooms.isEmpty());
  }

  @Test
  void staysQuietOnceDisarmed() {
    openWorkingPair();
    expectWake(b, () -> send(aToB, payload(0, 8)), () -> !b.frames.isEmpty());
    b.frames.clear();
    assertThat(b.wakesWithin(0)).isFalse();
    exchange(payload(1, 8));
    assertThat(b.wakesWithin(20)).isFalse();
  }

  @Test
  void allocatesNothingWhileIdle() {
    openPair();
    exchange(payload(0, 8));
    settle();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // One clean round is enough, because linking and compiling allocate now and then.
    long allocated = Long.MAX_VALUE;
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (allocated > 0 && deadline - System.nanoTime() > 0) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int poll = 0; poll < 1000; poll++) {
        b.port.poll(b);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(allocated).isZero();
  }

  @Test
  void reportsNothingOnAClosedLinkAndItsPeerNeverThrows() {
    openPair();
    send(aToB, payload(1, 100));
    Frame arrived = nextFrame(b);
    send(aToB, payload(2, 100));
    bToA.close();
    Slot staged = aToB.claimChunk(0);
    aToB.postChunk(staged, 0, 100);
    for (int index = 0; index < 100; index++) {
      TestPort.trySend(aToB, payload(index, 100));
      a.poll();
    }
    settle();
    assertThat(b.frames).isEmpty();
    assertThat(b.chunks).isEmpty();
    assertThat(b.failures).isEmpty();
    assertThat(a.failures).hasSizeLessThanOrEqualTo(1);
    assertThat(arrived.bytes()).isEqualTo(payload(1, 100));
  }

  @Test
  void startsAfreshInANewEpoch() {
    openPair();
    for (long epoch = 1; epoch <= 3; epoch++) {
      send(aToB, payload(-1, 300));
      aToB.close();
      bToA.close();
      b.frames.clear();
      link(epoch);
      assertThat(aToB.epoch()).isEqualTo(epoch);
      run(new FrameStream(a, aToB, b, 40, index -> payload(index, 300)));
      Slot staged = sendChunk(aToB, 1, payload(epoch, 300));
      expectChunk(b, bToA, 1, payload(epoch, 300));
      aToB.recycle(staged);
    }
  }

  @Test
  void leaksNoDescriptor() {
    // The first use may load a library that keeps descriptors of its own.
    openPair();
    closePorts();
    Set<String> before = OpenDescriptors.now();
    openPair();
    exchange(payload(0, 8));
    aToB.close();
    a.port.createLink(2, 0);
    closePorts();
    assertThat(OpenDescriptors.since(before)).isEmpty();
  }

  private static List<byte[]> unacknowledged(Link link) {
    List<byte[]> frames = new ArrayList<>();
    link.forEachUnacknowledgedFrame(
        (outbox, offset, length) -> frames.add(outbox.asSlice(offset, length).toArray(JAVA_BYTE)));
    return frames;
  }

  private void exchange(byte[] bytes) {
    send(aToB, bytes);
    Frame frame = nextFrame(b);
    assertThat(frame.bytes()).isEqualTo(bytes);
    bToA.release(frame.position());
  }

  /** The sleeper polls only after its descriptor has woken it, which may also be for nothing. */
  private void expectWake(TestPort sleeper, Runnable cause, BooleanSupplier seen) {
    settle();
    sleeper.port.arm();
    sleeper.poll();
    cause.run();
    do {
      assertThat(sleeper.wakesWithin(DEADLINE_MILLIS)).as("woken").isTrue();
      sleeper.port.disarm();
      sleeper.poll();
      if (!seen.getAsBoolean()) {
        sleeper.port.arm();
        sleeper.poll();
      }
    } while (!seen.getAsBoolean());
    sleeper.port.disarm();
  }
}
