package io.roundhouse.internal.cli.bench;

/** One rank's part in something that is timed. */
public interface Workload {
  /** One iteration. */
  void run();

  /** Wipes what has arrived so far. */
  default void wipe() {}

  /** Throws {@link WrongDataException} unless the right data arrived since the wipe. */
  default void check() {}
}
