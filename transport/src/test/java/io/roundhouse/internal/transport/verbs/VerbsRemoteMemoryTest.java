package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.RemoteMemoryContract;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs an RDMA port. */
@Tag("lab")
class VerbsRemoteMemoryTest extends RemoteMemoryContract {
  @Override
  protected Transport transport() {
    return new VerbsTransport();
  }

  private RemoteReads.Posted reads() {
    return (RemoteReads.Posted) aToB.reads();
  }

  private Slot slot() {
    return a.port.receiveSlots().get(1);
  }

  @Override
  protected byte[] read(Buffer source, long offset, int length) {
    assertThat(reads().readIntoSlot(source.address() + offset, source.key(), length, slot()))
        .isTrue();
    await("a read", () -> !a.reads.isEmpty());
    assertThat(a.reads).containsExactly(aToB);
    a.reads.clear();
    return slot().memory().asSlice(0, length).toArray(JAVA_BYTE);
  }

  private boolean readInto(Buffer source, Buffer target, long offset, int length) {
    return reads()
        .readInto(source.address() + offset, source.key(), length, target.registration(), offset);
  }

  @Test
  void readsIntoRegisteredMemoryAndNothingAroundIt() {
    Buffer source = buffer(b, payload(1, 100));
    Buffer target = buffer(a, new byte[300]);
    assertThat(source.address()).isEqualTo(source.memory().address());
    assertThat(reads().readInto(source.address(), source.key(), 100, target.registration(), 33))
        .isTrue();
    await("the read", () -> !a.reads.isEmpty());
    byte[] expected = new byte[300];
    System.arraycopy(payload(1, 100), 0, expected, 33, 100);
    assertThat(target.memory().toArray(JAVA_BYTE)).isEqualTo(expected);
  }

  @Test
  void manyMoreReadsThanSendSlotsEndInOrderBesideFrames() {
    int count = 500;
    byte[] contents = payload(1, count * 100);
    Buffer source = buffer(b, contents);
    Buffer target = buffer(a, new byte[contents.length]);
    FrameStream frames = new FrameStream(a, aToB, b, 300, index -> payload(index, 50));
    int refusals = 0;
    for (int posted = 0; posted < count; ) {
      if (readInto(source, target, posted * 100L, 100)) {
        posted++;
        frames.advance();
      } else {
        refusals++;
        a.rooms.clear();
        await("room", () -> a.rooms.contains(aToB));
        int ended = a.reads.size() * 100;
        assertThat(target.memory().asSlice(0, ended).toArray(JAVA_BYTE))
            .isEqualTo(Arrays.copyOf(contents, ended));
      }
    }
    run(frames);
    await("the reads", () -> a.reads.size() >= count);
    settle();
    assertThat(refusals).isPositive();
    assertThat(a.reads).hasSize(count);
    assertThat(target.memory().toArray(JAVA_BYTE)).isEqualTo(contents);
  }

  @Test
  void keepsSendSlotsForAClaimedFrame() {
    Buffer source = buffer(b, payload(1, 8));
    assertThat(aToB.claimFrame(8)).isNotEqualTo(Link.NO_ROOM);
    int posted = 0;
    while (reads().readIntoSlot(source.address(), source.key(), 8, slot())) {
      posted++;
    }
    assertThat(posted).isEqualTo(127);
    aToB.postFrame();
    await("all", () -> b.frames.size() == 1 && a.reads.size() == 127);
  }

  @Test
  void closingStopsReads() {
    Buffer source = buffer(b, payload(1, 64 * SLOT_BYTES));
    Buffer target = buffer(a, new byte[64 * SLOT_BYTES]);
    for (long index = 0; index < 64; index++) {
      assertThat(readInto(source, target, index * SLOT_BYTES, SLOT_BYTES)).isTrue();
    }
    aToB.close();
    target.memory().fill((byte) 0);
    settle();
    assertThat(a.reads).isEmpty();
    assertThat(a.failures).isEmpty();
    assertThat(target.memory().toArray(JAVA_BYTE)).isEqualTo(new byte[64 * SLOT_BYTES]);
    assertThat(readInto(source, target, 0, 8)).isFalse();
  }

  @Test
  void readingAClosedRegistrationFailsTheLinkAndEndsNoRead() {
    Buffer live = buffer(b, payload(1, 8));
    Registration gone = b.device.register(Arena.ofAuto().allocate(8));
    long address = gone.address();
    int key = gone.key();
    gone.close();
    assertThat(reads().readIntoSlot(address, key, 8, slot())).isTrue();
    assertThat(reads().readIntoSlot(live.address(), live.key(), 8, slot())).isTrue();
    await("a failure", () -> !a.failures.isEmpty());
    settle();
    assertThat(a.failures).hasSize(1);
    assertThat(a.reads).isEmpty();
  }

  @Test
  void refusesAReadThatDoesNotSuitItsTarget() {
    Buffer source = buffer(b, payload(1, 100));
    assertThatThrownBy(() -> read(source, 0, 0)).hasMessageContaining("not 0");
    assertThatThrownBy(() -> read(source, 0, SLOT_BYTES + 1)).hasMessageContaining("1 to 16384");
    assertThatThrownBy(() -> readInto(source, buffer(a, new byte[50]), 1, 50))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> readInto(source, source, 0, 8)).hasMessageContaining("not registered");
  }

  /** On an adapter whose largest message is a gibibyte, this would take too much memory. */
  @Test
  @Tag("guest")
  void splitsChunksAndReadsAtThePortsLargestMessage() {
    int largest;
    try (Context context = Context.open(portOf(0).device())) {
      largest = context.port(1).maxMessageBytes();
    }
    assertThat(largest).isEqualTo(8 << 20);
    int slotBytes = 2 * largest + 64;
    a = open(TestPort.options(0, RANKS, RING_BYTES, slotBytes, 2));
    b = open(TestPort.options(1, RANKS, RING_BYTES, slotBytes, 2));
    link(0);
    for (int length : new int[] {largest, largest + 1, slotBytes}) {
      byte[] contents = payload(length, length);
      Slot staged = sendChunk(aToB, 1, contents);
      expectChunk(b, bToA, 1, contents);
      aToB.recycle(staged);
      assertThat(read(buffer(b, contents), 0, length)).isEqualTo(contents);
    }
    settle();
    assertThat(b.chunks).isEmpty();
    assertThat(a.reads).isEmpty();
  }
}
