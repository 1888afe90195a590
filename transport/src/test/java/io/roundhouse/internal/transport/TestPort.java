package io.roundhouse.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.os.Epoll;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One rank's open port, with a record of all that it has reported. */
public final class TestPort implements PortListener, AutoCloseable {
  public static final Settings SETTINGS = SettingsReader.read(ConfigFactory.load());

  public record Frame(Link link, long offset, int length, long position) {
    public byte[] bytes() {
      return link.inbox().asSlice(offset, length).toArray(JAVA_BYTE);
    }
  }

  public record Chunk(Link link, int slot) {}

  public static final JobSecret SECRET = JobSecret.generate();

  public final Port port;
  public final Deque<Frame> frames = new ArrayDeque<>();
  public final Deque<Chunk> chunks = new ArrayDeque<>();
  public final List<Link> reads = new ArrayList<>();
  public final List<Link> rooms = new ArrayList<>();
  public final List<String> failures = new ArrayList<>();

  final int rank;
  public final Device device;
  private final Semaphore wakeUps = new Semaphore(0);
  public int wakeDescriptor = -1;
  private int reported;
  private boolean closed;

  public TestPort(Transport transport, PortReport report, PortOptions options) {
    rank = options.rank();
    device = transport.open(List.of(report), options);
    port = device.ports().getFirst();
    port.wakeWith(
        new Sleeper() {
          @Override
          public void watch(int descriptor) {
            wakeDescriptor = descriptor;
          }

          @Override
          public void wake() {
            wakeUps.release();
          }

          @Override
          public void sleep() {
            throw new AssertionError("only a loop sleeps");
          }

          @Override
          public void close() {}
        });
  }

  public static PortOptions options(int rank, int ranks, int ringBytes, int slotBytes, int slots) {
    return new PortOptions(
        rank,
        ranks,
        ringBytes,
        slotBytes,
        slots,
        1,
        SECRET,
        port -> anyPort(port.addresses().getFirst()),
        SETTINGS);
  }

  public static ListenAddress anyPort(InetAddress address) {
    return new ListenAddress(address, address, 0, 0);
  }

  /** Posts a frame, or returns false if there is no room. */
  public static boolean trySend(Link link, byte[] frame) {
    long offset = link.claimFrame(frame.length);
    if (offset == Link.NO_ROOM) {
      return false;
    }
    assertThat(offset % 8).as("alignment of a claim").isZero();
    MemorySegment.copy(frame, 0, link.outbox(), JAVA_BYTE, offset, frame.length);
    link.postFrame();
    return true;
  }

  public int poll() {
    reported = 0;
    int count = port.poll(this);
    assertThat(count).as("the count that poll returns").isGreaterThanOrEqualTo(reported);
    return count;
  }

  /** Whether the port has woken its sleeper, or does so in time. */
  public boolean wakesWithin(int millis) {
    if (wakeDescriptor < 0) {
      try {
        return wakeUps.tryAcquire(millis, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
    try (Epoll epoll = new Epoll()) {
      epoll.add(wakeDescriptor);
      return epoll.await(millis, _ -> {}) > 0;
    }
  }

  @Override
  public void onFrame(Link link, long offset, int length, long position) {
    reported++;
    frames.add(new Frame(link, offset, length, position));
  }

  @Override
  public void onRead(Link link) {
    reported++;
    reads.add(link);
  }

  @Override
  public void onChunk(Link link, int slot) {
    reported++;
    chunks.add(new Chunk(link, slot));
  }

  @Override
  public void onRoom(Link link) {
    reported++;
    rooms.add(link);
  }

  @Override
  public void onFailure(Link link, String cause) {
    reported++;
    failures.add("rank " + link.peer() + ": " + cause);
  }

  boolean isOpen() {
    return !closed;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      device.close();
    }
  }
}
