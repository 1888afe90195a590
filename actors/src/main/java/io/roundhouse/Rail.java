package io.roundhouse;

/** One way out of a rank: shared memory, or a port of an adapter. */
public final class Rail {
  private final String transport;
  private final String name;

  Rail(String transport, String name) {
    this.transport = transport;
    this.name = name;
  }

  /** Returns its transport, as named in {@code roundhouse.transports}. */
  public String transport() {
    return transport;
  }

  /** Returns its name, such as {@code shm} or {@code mlx5_0:1}. */
  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return name.equals(transport) ? name : transport + " " + name;
  }
}
