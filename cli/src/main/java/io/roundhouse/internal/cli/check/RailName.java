package io.roundhouse.internal.cli.check;

import java.io.Serializable;

/** A rail by the name that it has on each host. */
record RailName(String transport, String name) implements Serializable {
  /** Stands for whatever rails the settings choose, which may differ in name between hosts. */
  static final RailName AS_SET = new RailName("", "as the settings choose");

  @Override
  public String toString() {
    return transport.isEmpty() || transport.equals(name) ? name : transport + " " + name;
  }
}
