package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Shared memory between the ranks of one host: one device with one port. */
public final class ShmTransport implements Transport {
  public static final String NAME = "shm";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Survey survey() {
    List<String> details = List.of("reaches ranks on this host", "uses no space in /dev/shm");
    PortReport port =
        new PortReport(NAME, NAME, List.of(), details, probe(), PortReport.UNKNOWN_NODE, false);
    return new Survey(List.of(port), Optional.empty());
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    return new ShmDevice(new ShmPort(options));
  }

  private static Optional<Problem> probe() {
    try {
      Descriptors.close(SharedMemory.create("roundhouse-probe"));
      return Optional.empty();
    } catch (TransportException e) {
      return Optional.of(
          new Problem(
              String.valueOf(e.getMessage()),
              "allow memfd_create for this process, or leave shm out of roundhouse.transports"));
    }
  }

  /** Peers can read the whole file already, so it takes no key and there is nothing to undo. */
  private record InFile(long address) implements Registration {
    @Override
    public int key() {
      return 0;
    }

    @Override
    public void close() {}
  }

  private record ShmDevice(ShmPort port) implements Device {
    @Override
    public Allocation allocate(long bytes) {
      return port.file().allocate(bytes);
    }

    @Override
    public @Nullable Registration register(MemorySegment memory) {
      OptionalLong offset = port.file().offsetOf(memory);
      return offset.isPresent() ? new InFile(offset.getAsLong()) : null;
    }

    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<Port> ports() {
      return List.of(port);
    }

    @Override
    public void close() {
      port.close();
    }
  }
}
