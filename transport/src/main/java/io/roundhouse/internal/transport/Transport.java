package io.roundhouse.internal.transport;

import java.util.List;

/** A kind of device. Protocols never name one: they see only {@link Port} and {@link Link}. */
public interface Transport {
  /** The name in {@code roundhouse.transports}. */
  String name();

  /** Lists this host's ports, usable or not. It keeps nothing open and does not throw. */
  Survey survey();

  /**
   * Opens one device with some of its usable ports, and allocates their staging memory.
   *
   * @throws TransportException with the cause and the cure
   */
  Device open(List<PortReport> ports, PortOptions options);
}
