package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import java.util.List;
import java.util.Optional;

/** InfiniBand and RoCE adapters. Nothing native is loaded before a survey or an open. */
public final class VerbsTransport implements Transport {
  public static final String NAME = "verbs";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Survey survey() {
    return Surveyor.survey();
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    if (ports.stream().map(PortReport::device).distinct().count() != 1) {
      throw new IllegalArgumentException("the ports must be of one device: " + ports);
    }
    Optional<Problem> library = Verbs.libraryProblem();
    if (library.isPresent()) {
      throw new TransportException(library.get().toString());
    }
    List<Integer> numbers = ports.stream().map(VerbsTransport::number).toList();
    return VerbsDevice.open(ports.getFirst().device(), numbers, options);
  }

  private static int number(PortReport port) {
    return Integer.parseInt(port.name().substring(port.name().lastIndexOf(':') + 1));
  }
}
