package io.roundhouse;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Panels;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Frames;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;

/** Counts the signs of each protocol among what arrives on real transports, at all ranks. */
final class Wiretap {
  enum Sign {
    CHUNK,
    ADVERTISEMENT,
    STARTED_MESSAGE,

    LEASE,
    /** A collective that sends a few bytes in a frame. */
    SMALL_COLLECTIVE
  }

  private record Reader(int rank, String device) {}

  private final Map<Reader, Long> reads = new ConcurrentHashMap<>();
  private final AtomicLongArray counts = new AtomicLongArray(Sign.values().length);

  long count(Sign sign) {
    return counts.get(sign.ordinal());
  }

  /** The RDMA reads that a rank has finished on a device. */
  long reads(int rank, String device) {
    return reads.getOrDefault(new Reader(rank, device), 0L);
  }

  Transport on(Transport real) {
    return new Transport() {
      @Override
      public String name() {
        return real.name();
      }

      @Override
      public Survey survey() {
        return real.survey();
      }

      @Override
      public Device open(List<PortReport> ports, PortOptions options) {
        Device device = real.open(ports, options);
        Reader reader = new Reader(options.rank(), ports.getFirst().device());
        return new TappedDevice(
            device,
            device.ports().stream().<Port>map(port -> new TappedPort(port, reader)).toList());
      }
    };
  }

  private void note(Sign sign, boolean seen) {
    if (seen) {
      counts.incrementAndGet(sign.ordinal());
    }
  }

  private record TappedDevice(Device real, List<Port> ports) implements Device {
    @Override
    public String name() {
      return real.name();
    }

    @Override
    public int eventDescriptor() {
      return real.eventDescriptor();
    }

    @Override
    public void drainEvents(Consumer<DeviceEvent> consumer) {
      real.drainEvents(event -> consumer.accept(withTappedPort(event)));
    }

    private DeviceEvent withTappedPort(DeviceEvent event) {
      return switch (event) {
        case DeviceEvent.PortDown down ->
            new DeviceEvent.PortDown(tapped(down.port()), down.cause());
        case DeviceEvent.PortUp up -> new DeviceEvent.PortUp(tapped(up.port()));
        case DeviceEvent.Notice notice -> notice;
      };
    }

    private Port tapped(Port port) {
      return ports.get(real.ports().indexOf(port));
    }

    @Override
    public Allocation allocate(long bytes) {
      return real.allocate(bytes);
    }

    @Override
    public Registration register(MemorySegment memory) {
      return real.register(memory);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private final class TappedPort implements Port, PortListener {
    private final Port real;
    private final Reader reader;
    private PortListener listener;

    TappedPort(Port real, Reader reader) {
      this.reader = reader;
      this.real = real;
    }

    @Override
    public void onFrame(Link link, long offset, int length, long position) {
      FrameMemory ring = new FrameMemory(link.inbox());
      byte kind = ring.getByte((int) offset);
      if (kind == Frames.ENVELOPE) {
        Envelope envelope = Envelope.read(ring, (int) offset, length);
        note(Sign.STARTED_MESSAGE, envelope.started());
        note(Sign.SMALL_COLLECTIVE, envelope.eager() && envelope.isCollective());
        note(Sign.LEASE, envelope.lease() != null);
      }
      note(Sign.ADVERTISEMENT, kind == Frames.ADVERTISEMENT);

      listener.onFrame(link, offset, length, position);
    }

    @Override
    public void onChunk(Link link, int slot) {
      note(Sign.CHUNK, true);
      listener.onChunk(link, slot);
    }

    @Override
    public void onRead(Link link) {
      reads.merge(reader, 1L, Long::sum);
      listener.onRead(link);
    }

    @Override
    public void onRoom(Link link) {
      listener.onRoom(link);
    }

    @Override
    public void onFailure(Link link, String cause) {
      listener.onFailure(link, cause);
    }

    @Override
    public int poll(PortListener rail) {
      listener = rail;
      return real.poll(this);
    }

    @Override
    public PortAddress address() {
      return real.address();
    }

    @Override
    public Link createLink(int peer, long epoch) {
      return real.createLink(peer, epoch);
    }

    @Override
    public Panels panels() {
      return real.panels();
    }

    @Override
    public SlotPool receiveSlots() {
      return real.receiveSlots();
    }

    @Override
    public void wakeWith(Sleeper sleeper) {
      real.wakeWith(sleeper);
    }

    @Override
    public void arm() {
      real.arm();
    }

    @Override
    public void disarm() {
      real.disarm();
    }
  }
}
