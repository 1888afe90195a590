package io.roundhouse.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.os.EventFd;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The two ends of shared memory's rings. An outcome that is not listed fails. */
public final class RingStress {
  private static final int RING_BYTES = 256;
  private static final int RELEASED_POSITION_BYTES = 128;
  private static final int TWO_LINES = 100;
  private static final EventFd EVENT = new EventFd();

  private RingStress() {}

  /** Each frame ends with a number, and the reader adds them up. */
  private static final class Ring implements PortListener {
    final MemorySegment area = Arena.ofAuto().allocate(RING_BYTES + RELEASED_POSITION_BYTES, 64);
    final FrameWriter writer = new FrameWriter(area);
    final FrameReader reader = new FrameReader(area);
    final FrameMemory memory = new FrameMemory(writer.ring());
    long sum;
    long position;

    void write(int length, int number) {
      long at = writer.claim(length);
      if (at != Link.NO_ROOM) {
        memory.putInt((int) at + length - Integer.BYTES, number);
        writer.post();
      }
    }

    long readAndRelease() {
      sum = 0;
      reader.poll(null, this);
      reader.release(position);
      return sum;
    }

    @Override
    public void onFrame(Link link, long offset, int length, long end) {
      sum += memory.getInt((int) offset + length - Integer.BYTES) + 100L;
      position = end;
    }

    @Override
    public void onRead(Link link) {}

    @Override
    public void onChunk(Link link, int slot) {}

    @Override
    public void onRoom(Link link) {}

    @Override
    public void onFailure(Link link, String cause) {}
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"0", "107"},
      expect = ACCEPTABLE,
      desc = "not yet, or whole")
  public static class AFrameThatWraps {
    private final Ring ring = new Ring();

    public AFrameThatWraps() {
      ring.write(TWO_LINES, 1);
      ring.write(8, 2);
      ring.readAndRelease();
    }

    @Actor
    public void write() {
      ring.write(TWO_LINES, 7);
    }

    @Actor
    public void read(J_Result result) {
      result.r1 = ring.readAndRelease();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = "203",
      expect = ACCEPTABLE,
      desc = "both frames were read before their room was used again")
  public static class AFullRing {
    private final Ring ring = new Ring();

    public AFullRing() {
      ring.write(TWO_LINES, 1);
      ring.write(TWO_LINES, 2);
    }

    @Actor
    public void write() {
      ring.write(TWO_LINES, 7);
    }

    @Actor
    public void read(J_Result result) {
      result.r1 = ring.readAndRelease();
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"-1", "42"},
      expect = ACCEPTABLE,
      desc = "not yet, or with its chunk")
  public static class AChunkNotice {
    private final MemorySegment entries = Arena.ofAuto().allocate(16, 8);
    private final ChunkNotices sender = new ChunkNotices(entries);
    private final ChunkNotices receiver = new ChunkNotices(entries);
    private long chunk;

    @Actor
    public void post() {
      chunk = 42;
      sender.add(1, ChunkNotices.NONE);
    }

    @Actor
    public void take(J_Result result) {
      result.r1 = receiver.take() == ChunkNotices.NONE ? -1 : chunk;
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"true, true", "true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "the sleeper saw the frame, or was woken")
  public static class AFrameMeetsASleeper {
    private final Ring ring = new Ring();
    private final MemorySegment armed = Arena.ofAuto().allocate(8, 8);
    private final Doorbell doorbell = new Doorbell(armed, EVENT::signal);

    @Actor
    public void write() {
      ring.write(8, 7);
      doorbell.ringIfArmed();
    }

    @Actor
    public void goToSleep(ZZ_Result result) {
      doorbell.arm();
      result.r1 = ring.readAndRelease() != 0;
    }

    @Arbiter
    public void wasRung(ZZ_Result result) {
      result.r2 = armed.get(JAVA_LONG, 0) == 0;
    }
  }
}
