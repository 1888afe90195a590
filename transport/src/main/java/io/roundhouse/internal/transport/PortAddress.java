package io.roundhouse.internal.transport;

import io.roundhouse.internal.config.Settings;

/**
 * What a port tells all other ranks at the start of a job.
 *
 * @param network equal for ports that are known to reach each other, such as a subnet
 * @param hostLocal whether it reaches only ranks on the same host
 * @param remoteMemory whether its links write frames straight into the peer's memory
 */
public record PortAddress(
    String transport, String name, String network, boolean hostLocal, boolean remoteMemory) {
  /** How the name of an InfiniBand subnet begins. */
  public static final String INFINIBAND = "infiniband:";

  /** Then its network is its JVM. */
  public boolean isInProcess() {
    return transport.equals(Settings.IN_PROCESS);
  }

  public boolean reachesWholeHost() {
    return hostLocal && !isInProcess();
  }

  public boolean isInfiniBand() {
    return network.startsWith(INFINIBAND);
  }
}
