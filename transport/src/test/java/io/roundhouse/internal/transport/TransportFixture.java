package io.roundhouse.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.TestPort.Frame;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;

/** Opens ports of one transport in this JVM and drives them all from the test's thread. */
public abstract class TransportFixture {
  protected static final int RING_BYTES = 4096;
  protected static final int SLOT_BYTES = 16 * 1024;
  protected static final int SLOTS = 6;
  protected static final int RANKS = 8;
  protected static final int MAX_FRAME_BYTES = options(0).maxFrameBytes();

  /** Long enough for an emulated machine. */
  protected static final int DEADLINE_MILLIS = 120_000;

  /** Both ends of a link. */
  protected record Pair(Link near, Link far) {}

  private final List<TestPort> ports = new ArrayList<>();

  protected abstract Transport transport();

  /** The port that a rank opens. All of them must reach each other. */
  protected PortReport portOf(int rank) {
    Survey survey = transport().survey();
    return survey.ports().stream()
        .filter(port -> port.problem().isEmpty())
        .findFirst()
        .orElseThrow(() -> new AssertionError("no usable port: " + survey));
  }

  @AfterEach
  protected final void closePorts() {
    ports.forEach(TestPort::close);
    ports.clear();
  }

  protected static PortOptions options(int rank) {
    return TestPort.options(rank, RANKS, RING_BYTES, SLOT_BYTES, SLOTS);
  }

  protected final TestPort open(int rank) {
    return open(options(rank));
  }

  protected final TestPort open(PortOptions options) {
    TestPort port = new TestPort(transport(), portOf(options.rank()), options);
    ports.add(port);
    return port;
  }

  protected static Pair connect(TestPort near, TestPort far, long epoch) {
    Pair pair =
        new Pair(near.port.createLink(far.rank, epoch), far.port.createLink(near.rank, epoch));
    pair.far.connect(pair.near.offer());
    pair.near.connect(pair.far.offer());
    return pair;
  }

  protected static byte[] payload(long seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  /** Polls every open port until the condition holds. */
  protected final void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    for (int idle = 0; !condition.getAsBoolean(); ) {
      if (Duration.ofNanos(System.nanoTime() - start).toMillis() > DEADLINE_MILLIS) {
        List<List<String>> failures = ports.stream().map(port -> port.failures).toList();
        throw new AssertionError("timed out waiting for " + what + "; failures: " + failures);
      }
      idle = pollAll() > 0 ? 0 : idle + 1;
      if (idle > 2) {
        LockSupport.parkNanos(100_000);
      }
    }
  }

  /** Polls for a while, so that whatever is on its way arrives. */
  protected final void settle() {
    for (int round = 0; round < 20; round++) {
      pollAll();
      LockSupport.parkNanos(1_000_000);
    }
  }

  protected final void send(Link link, byte[] frame) {
    await("room for a frame", () -> TestPort.trySend(link, frame));
  }

  protected final Frame nextFrame(TestPort port) {
    await("a frame", () -> !port.frames.isEmpty());
    return port.frames.remove();
  }

  /** Returns the staged slot, for the caller to recycle. */
  protected final Slot sendChunk(Link link, int grantedSlot, byte[] chunk) {
    Slot staged = link.claimChunk(grantedSlot);
    assertThat(staged).as("a staging slot").isNotNull();
    assertThat(staged.memory().address() % 64).as("alignment of a slot").isZero();
    MemorySegment.copy(chunk, 0, staged.memory(), JAVA_BYTE, 0, chunk.length);
    await("room for a chunk", () -> link.postChunk(staged, grantedSlot, chunk.length));
    return staged;
  }

  protected final void expectChunk(TestPort port, Link link, int slot, byte[] chunk) {
    await("a chunk", () -> !port.chunks.isEmpty());
    assertThat(port.chunks.remove()).isEqualTo(new TestPort.Chunk(link, slot));
    MemorySegment memory = port.port.receiveSlots().get(slot).memory();
    assertThat(memory.asSlice(0, chunk.length).toArray(JAVA_BYTE)).isEqualTo(chunk);
    // As a rail does before it grants the slot again.
    port.port.receiveSlots().get(slot).onRelease();
  }

  /** Sends frames until the receiver's ring, not some passing shortage, refuses one. */
  protected final int fillRing(TestPort sender, Link link, int length) {
    int sent = 0;
    do {
      sender.rooms.clear();
      while (TestPort.trySend(link, payload(sent, length))) {
        sent++;
        assertThat(sent * length).as("unreleased bytes").isLessThanOrEqualTo(RING_BYTES);
      }
      settle();
    } while (!sender.rooms.isEmpty());
    return sent;
  }

  /** Runs the streams to their ends, all at once. */
  protected final void run(FrameStream... streams) {
    await(
        "streams of frames",
        () -> {
          boolean done = true;
          for (FrameStream stream : streams) {
            done &= stream.advance();
          }
          return done;
        });
    assertThat(ports).allSatisfy(port -> assertThat(port.failures).isEmpty());
  }

  private int pollAll() {
    return ports.stream().filter(TestPort::isOpen).mapToInt(TestPort::poll).sum();
  }

  /**
   * Frames in one direction of a fresh link, used as lazily as the contract allows: the sender
   * retries only after onRoom, and the receiver releases only a full quarter of the ring.
   */
  protected static final class FrameStream {
    private final TestPort sender;
    private final Link out;
    private final TestPort receiver;
    private final int count;
    private final IntFunction<byte[]> contents;
    private int sent;
    private int received;
    private long position;
    private long released;
    private boolean refused;

    public FrameStream(
        TestPort sender, Link out, TestPort receiver, int count, IntFunction<byte[]> contents) {
      this.sender = sender;
      this.out = out;
      this.receiver = receiver;
      this.count = count;
      this.contents = contents;
    }

    /** Does what can be done without polling, and returns whether all frames have arrived. */
    public boolean advance() {
      sendSome();
      receiveSome();
      return received == count;
    }

    /** Touches the sender alone, and returns whether all frames are sent. */
    public boolean sendSome() {
      refused &= !sender.rooms.removeIf(out::equals);
      while (!refused && sent < count) {
        refused = !TestPort.trySend(out, contents.apply(sent));
        sent += refused ? 0 : 1;
      }
      return sent == count;
    }

    /** Touches the receiver alone, and returns whether all frames have arrived. */
    public boolean receiveSome() {
      for (var frames = receiver.frames.iterator(); frames.hasNext(); ) {
        Frame frame = frames.next();
        if (frame.link().peer() == sender.rank) {
          frames.remove();
          accept(frame);
        }
      }
      return received == count;
    }

    private void accept(Frame frame) {
      assertThat(frame.bytes()).as("frame %d", received).isEqualTo(contents.apply(received));
      assertThat(frame.offset() % 8).as("alignment of a frame").isZero();
      assertThat(frame.position()).isGreaterThanOrEqualTo(position + frame.length());
      received++;
      position = frame.position();
      if (position - released >= RING_BYTES / 4) {
        frame.link().release(position);
        released = position;
      }
    }
  }
}
