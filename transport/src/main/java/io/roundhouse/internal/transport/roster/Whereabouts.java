package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.HostName;
import io.roundhouse.internal.transport.os.Affinity;
import java.util.BitSet;

/**
 * Where a rank runs.
 *
 * @param processors those that it may use. Do not change the set
 */
public record Whereabouts(String host, long id, BitSet processors) {
  public static Whereabouts ofThisRank() {
    return new Whereabouts(HostName.read(), ProcessHandle.current().pid(), Affinity.ofThisThread());
  }

  @Override
  public String toString() {
    return "process " + id + " on " + host;
  }
}
