package io.roundhouse.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.roundhouse.internal.transport.FrameCounter;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.OpenDescriptors;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportContract;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class ShmTransportTest extends TransportContract {
  @Override
  protected Transport transport() {
    return new ShmTransport();
  }

  @Test
  void ignoresPayloadThatIsExactlyTheNextLapsHeader() {
    TestPort b = open(1);
    Pair pair = connect(open(0), b, 0);
    for (int index = 0; index < 4; index++) {
      long offset = pair.near().claimFrame(MAX_FRAME_BYTES);
      for (long line = offset + 56; line < offset + MAX_FRAME_BYTES; line += 64) {
        pair.near().outbox().set(JAVA_LONG, line, Records.header(line + RING_BYTES, 8));
      }
      pair.near().postFrame();
      pair.far().release(nextFrame(b).position());
    }
    for (int index = 0; index < RING_BYTES / 64; index++) {
      send(pair.near(), payload(index, 8));
      assertThat(nextFrame(b).bytes()).isEqualTo(payload(index, 8));
      assertThat(b.frames).isEmpty();
    }
  }

  @Test
  void aChunkIsAnsweredInTheMemoryThatItCameIn() {
    TestPort a = open(0);
    TestPort b = open(1);
    Pair pair = connect(a, b, 0);
    // More than the shuttles, so that the last ones go in the granted slot.
    for (int index = 0; index < 30; index++) {
      carry(pair.near(), b, index);
    }
    MemorySegment drained = carry(pair.far(), a, 30);
    assertThat(pair.near().claimChunk(0).memory().address()).isEqualTo(drained.address());
  }

  private MemorySegment carry(Link link, TestPort to, int seed) {
    Slot granted = to.port.receiveSlots().acquire();
    byte[] chunk = payload(seed, 1000);
    Slot staged = link.claimChunk(granted.index());
    staged.memory().copyFrom(MemorySegment.ofArray(chunk));
    assertThat(link.postChunk(staged, granted.index(), chunk.length)).isTrue();
    await("the chunk", () -> !to.chunks.isEmpty());
    assertThat(to.chunks.remove().slot()).isEqualTo(granted.index());
    MemorySegment arrived = granted.memory();
    assertThat(arrived.asSlice(0, chunk.length).toArray(JAVA_BYTE)).isEqualTo(chunk);
    to.port.receiveSlots().release(granted);
    return arrived;
  }

  @Test
  void losesNoWakeUpBetweenTwoThreads() {
    TestPort a = open(0);
    TestPort b = open(1);
    Link link = connect(a, b, 0).near();
    FrameStream stream = new FrameStream(a, link, b, 50_000, i -> payload(i, 1 + i * 31 % 900));
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> sleepUntil(a, stream::sendSome), task -> new Thread(task).start());
    try {
      sleepUntil(b, stream::receiveSome);
    } finally {
      sender.join();
    }
    assertThat(b.frames).isEmpty();
  }

  @Test
  void allocatesNothingForAFrame() {
    TestPort b = open(1);
    Pair pair = connect(open(0), b, 0);
    FrameCounter arrived = new FrameCounter();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // One clean round is enough, because linking and compiling allocate now and then.
    long allocated = Long.MAX_VALUE;
    for (int round = 0; round < 200 && allocated > 0; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int frame = 0; frame < 1000; frame++) {
        pair.near().claimFrame(8);
        pair.near().postFrame();
        b.port.poll(arrived);
        pair.far().release(arrived.position);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(allocated).isZero();
    assertThat(arrived.position).isGreaterThanOrEqualTo(64_000);
  }

  @Test
  void ringsAnArmedPortOnce() throws IOException {
    TestPort b = open(1);
    Link link = connect(open(0), b, 0).near();
    b.port.arm();
    for (int index = 0; index < 5; index++) {
      send(link, payload(index, 8));
    }
    assertThat(Files.readString(Path.of("/proc/self/fdinfo/" + b.wakeDescriptor)))
        .containsPattern("eventfd-count: +1\n");
  }

  @Test
  void keepsTwoDescriptorsForEachEndAndUnmapsAtClose() throws IOException {
    TestPort a = open(0);
    TestPort b = open(1);
    Set<String> before = OpenDescriptors.now();
    connect(a, b, 0);
    assertThat(OpenDescriptors.since(before)).hasSize(4);
    assertThat(Files.readString(Path.of("/proc/self/maps"))).contains("memfd:roundhouse");
    closePorts();
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("memfd:roundhouse");
  }

  @Test
  void namesWhatIsWrongWithAnOffer() {
    Link near = open(0).port.createLink(1, 3);
    Link far = open(1).port.createLink(0, 4);
    assertThatThrownBy(() -> near.connect(far.offer()))
        .hasMessage("the link epoch is 3 here but 4 on rank 1");
    assertThatThrownBy(() -> near.connect(new LinkOffer(List.of(1L), List.of())))
        .hasMessageContaining("not a shared-memory offer");
  }

  private static void sleepUntil(TestPort port, BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      port.port.arm();
      if (port.poll() == 0) {
        assertThat(port.wakesWithin(DEADLINE_MILLIS)).as("woken").isTrue();
      }
      port.port.disarm();
    }
  }
}
