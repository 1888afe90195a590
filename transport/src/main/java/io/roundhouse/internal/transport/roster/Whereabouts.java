package io.roundhouse.internal.transport.roster;

import java.util.BitSet;

/**
 * Where a rank runs.
 *
 * @param processors those that it may use. Do not change the set
 */
public record Whereabouts(String host, long id, BitSet processors) {

  @Override
  public String toString() {
    return "process " + id + " on " + host;
  }
}
