package io.roundhouse.internal.transport;

import java.util.List;
import java.util.function.Consumer;

/** An open adapter, or shared memory. Its ports may each be driven by a different event loop. */
public interface Device extends AutoCloseable {
  int NO_EVENTS = -1;

  String name();

  List<Port> ports();

  /** A descriptor that is readable while asynchronous events wait, or {@link #NO_EVENTS}. */
  default int eventDescriptor() {
    return NO_EVENTS;
  }

  /** Reads and acknowledges all waiting events without blocking. */
  default void drainEvents(Consumer<DeviceEvent> consumer) {}

  /** Closes all ports and links and frees their memory. Nothing may use them any more. */
  @Override
  void close();
}
