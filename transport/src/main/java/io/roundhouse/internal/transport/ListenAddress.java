package io.roundhouse.internal.transport;

import java.net.InetAddress;

/**
 * Where a rank takes TCP connections.
 *
 * @param advertised what peers dial, which differs from {@code bind} behind address translation
 * @param firstPort the first free port of the range is taken; 0 to 0 means any free port
 */
public record ListenAddress(InetAddress bind, InetAddress advertised, int firstPort, int lastPort) {
  public ListenAddress {
    boolean any = firstPort == 0 && lastPort == 0;
    if (!any && (firstPort < 1 || lastPort < firstPort || lastPort > 65535)) {
      throw new IllegalArgumentException(
          "%d-%d is not a range of ports within 1-65535".formatted(firstPort, lastPort));
    }
  }
}
