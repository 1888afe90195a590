package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.DeviceEvent;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads a device's asynchronous events. It may run on another thread than the ports. */
final class AsyncEvents {
  private final Domain domain;
  private final List<VerbsPort> ports;
  private final MemorySegment event;

  AsyncEvents(Domain domain, List<VerbsPort> ports) {
    this.domain = domain;
    this.ports = ports;
    this.event = Structs.EVENT.allocate(domain.arena());
  }

  /** All are acknowledged on return: destroying an object waits for that. */
  List<DeviceEvent> drain() {
    List<DeviceEvent> found = new ArrayList<>();
    while (Verbs.IBV_GET_ASYNC_EVENT.callForInt(domain.context().address(), event.address()) == 0) {
      try {
        found.addAll(translate());
      } finally {
        Verbs.IBV_ACK_ASYNC_EVENT.call(event.address());
      }
    }
    return found;
  }

  private List<? extends DeviceEvent> translate() {
    int type = Structs.EVENT_TYPE.getInt(event);
    String text =
        domain.context().name() + " reports: " + Verbs.IBV_EVENT_TYPE_STR.callForString(type);
    List<DeviceEvent> notice = List.of(new DeviceEvent.Notice(text));
    return switch (type) {
      case Constants.IBV_EVENT_PORT_ACTIVE -> changedPort().map(DeviceEvent.PortUp::new).toList();
      case Constants.IBV_EVENT_PORT_ERR -> down(changedPort(), text);
      case Constants.IBV_EVENT_DEVICE_FATAL -> down(ports.stream(), text);
      case Constants.IBV_EVENT_CQ_ERR -> down(ownerOf(Structs.EVENT_CQ), text);
      case Constants.IBV_EVENT_SRQ_ERR -> down(ownerOf(Structs.EVENT_SRQ), text);
      case Constants.IBV_EVENT_GID_CHANGE,
          Constants.IBV_EVENT_LID_CHANGE,
          Constants.IBV_EVENT_PKEY_CHANGE ->
          changedPort().findAny().isPresent() ? notice : List.of();
      case Constants.IBV_EVENT_QP_FATAL,
          Constants.IBV_EVENT_QP_REQ_ERR,
          Constants.IBV_EVENT_QP_ACCESS_ERR -> {
        // The queue pair cannot be destroyed before this event is acknowledged.
        QueuePair.provokeCompletion(domain.dataPath(), Structs.EVENT_QP.get(event));
        yield notice;
      }
      // Every connect and close may raise these.
      case Constants.IBV_EVENT_COMM_EST, Constants.IBV_EVENT_QP_LAST_WQE_REACHED -> List.of();
      // A subnet manager raises these whenever it restarts or sweeps anew.
      case Constants.IBV_EVENT_SM_CHANGE, Constants.IBV_EVENT_CLIENT_REREGISTER -> List.of();
      default -> notice;
    };
  }

  /** The event's port, if it is open here. Its addresses may have changed. */
  private Stream<VerbsPort> changedPort() {
    int number = Structs.EVENT_PORT.getInt(event);
    List<VerbsPort> changed = ports.stream().filter(port -> port.number() == number).toList();
    changed.forEach(VerbsPort::invalidateInfo);
    return changed.stream();
  }

  private Stream<VerbsPort> ownerOf(Field queue) {
    return ports.stream().filter(port -> port.ownsQueue(queue.get(event)));
  }

  private static List<DeviceEvent.PortDown> down(Stream<VerbsPort> ports, String cause) {
    return ports.map(port -> new DeviceEvent.PortDown(port, cause)).toList();
  }
}
