package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import java.util.List;
import java.util.Optional;

/**
 * The rings of shared memory for ranks in one JVM, which also lend each other their buffers. It
 * makes no native call, and needs no Linux.
 *
 * @param jvm equal for the ports that it may link
 */
public record InProcessTransport(String jvm) implements Transport {
  @Override
  public String name() {
    return Settings.IN_PROCESS;
  }

  @Override
  public Survey survey() {
    PortReport port =
        new PortReport(
            name(),
            name(),
            List.of(),
            List.of("reaches ranks in this JVM"),
            Optional.empty(),
            PortReport.UNKNOWN_NODE,
            false);
    return new Survey(List.of(port), Optional.empty());
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    return new InProcessDevice(name(), new InProcessPort(jvm, options));
  }

  private record InProcessDevice(String name, InProcessPort port) implements Device {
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
