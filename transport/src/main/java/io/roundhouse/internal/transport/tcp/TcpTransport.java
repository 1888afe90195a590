package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** TCP sockets: a device with one port for each network interface. */
public final class TcpTransport implements Transport {
  static final String NAME = "tcp";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Survey survey() {
    try {
      return new Survey(
          HostInterface.names().stream().map(name -> HostInterface.named(name).report()).toList(),
          Optional.empty());
    } catch (IOException e) {
      Problem problem = new Problem("cannot list the network interfaces: " + e, "mount /proc");
      return new Survey(List.of(), Optional.of(problem));
    }
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    PortReport report = ports.getFirst();
    HostInterface found = HostInterface.named(report.name());
    if (found.problem().isPresent()) {
      throw new TransportException(found.problem().get().toString());
    }
    return new TcpDevice(new TcpPort(found, options.listen().apply(report), options));
  }

  private record TcpDevice(TcpPort port) implements Device {
    @Override
    public String name() {
      return port.address().name();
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
