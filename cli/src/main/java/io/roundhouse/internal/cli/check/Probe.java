package io.roundhouse.internal.cli.check;

import java.io.Serializable;

/**
 * What two hosts found on one rail.
 *
 * @param failure empty if data went both ways unharmed
 */
record Probe(
    RailName rail,
    String from,
    String to,
    double latencySeconds,
    double bytesPerSecond,
    String failure)
    implements Serializable {
  boolean works() {
    return failure.isEmpty();
  }

  boolean involves(String host) {
    return from.equals(host) || to.equals(host);
  }
}
