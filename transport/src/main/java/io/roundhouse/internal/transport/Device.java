package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /** Memory for {@link #register}, from a device that can register no other. For any thread. */
  default @Nullable Allocation allocate(long bytes) {
    return null;
  }

  /**
   * Registers native memory for all ports, or returns null if this device has no such thing. Any
   * thread may call it. A registration is closed before its device is.
   *
   * @throws TransportException with the cause and the cure
   */
  default @Nullable Registration register(MemorySegment memory) {
    return null;
  }

  /** Closes all ports and links and frees their memory. Nothing may use them any more. */
  @Override
  void close();
}
