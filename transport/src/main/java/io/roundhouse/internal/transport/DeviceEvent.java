package io.roundhouse.internal.transport;

/** Something that a device reports outside its completions. */
public sealed interface DeviceEvent {
  /** The port carries nothing until it is up again. */
  record PortDown(Port port, String cause) implements DeviceEvent {}

  /** New links can be made on the port. */
  record PortUp(Port port) implements DeviceEvent {}

  /** Worth a line in the log. A link that it broke also fails through its port's listener. */
  record Notice(String text) implements DeviceEvent {}
}
