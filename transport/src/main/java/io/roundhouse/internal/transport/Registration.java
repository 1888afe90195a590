package io.roundhouse.internal.transport;

/** Memory that a device's peers can read, and that the device can read theirs into. */
public interface Registration extends AutoCloseable {
  /** What peers call its first byte. */
  long address();

  /** What a peer shows in order to read it. */
  int key();

  /** Afterwards the device no longer touches the memory. Any thread may call it, once. */
  @Override
  void close();
}
