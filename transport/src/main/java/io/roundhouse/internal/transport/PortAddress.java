package io.roundhouse.internal.transport;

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

  public boolean isInfiniBand() {
    return network.startsWith(INFINIBAND);
  }
}
