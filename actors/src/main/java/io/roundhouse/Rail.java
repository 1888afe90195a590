package io.roundhouse;

import io.roundhouse.internal.observe.Counters;

/**
 * One path by which a rank reaches others: shared memory, a network interface, or a port of an RDMA
 * adapter.
 */
public final class Rail {
  private final String transport;
  private final String name;
  private final Counters counters;

  Rail(String transport, String name, Counters counters) {
    this.transport = transport;
    this.name = name;
    this.counters = counters;
  }

  /** Returns its transport, as named in {@code roundhouse.transports}. */
  public String transport() {
    return transport;
  }

  /** Returns its name, such as {@code shm} or {@code mlx5_0:1}. */
  public String name() {
    return name;
  }

  /** Returns its totals as they are now. Any thread may ask, also once the job is closed. */
  public RailCounters counters() {
    return new RailCounters(counters);
  }

  @Override
  public String toString() {
    return name.equals(transport) ? name : transport + " " + name;
  }
}
