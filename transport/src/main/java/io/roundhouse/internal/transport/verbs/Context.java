package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An open {@code ibv_context}, and the questions that can be put to it. */
public record Context(String name, long address, boolean iwarpOrOther) implements AutoCloseable {
  /** Some ports allow 2 GiB, which is no int. */
  private static final int LARGEST_MESSAGE = 1 << 30;

  /**
   * What the device can hold.
   *
   * @param reads how many RDMA reads a queue pair can both post and serve at once
   */
  record Limits(
      int ports,
      int sendRequests,
      int completions,
      int sharedQueues,
      int sharedReceives,
      int reads) {}

  static List<String> deviceNames() {
    return withDevices(devices -> List.copyOf(devices.keySet()));
  }

  static Context open(String name) {
    return withDevices(
        devices -> {
          Long device = devices.get(name);
          if (device == null) {
            throw new TransportException(
                "there is no RDMA device " + name + " (`roundhouse info` lists the devices)");
          }
          boolean other = Structs.DEVICE_TRANSPORT.getAt(device) != Constants.IBV_TRANSPORT_IB;
          return new Context(name, Verbs.IBV_OPEN_DEVICE.create(device), other);
        });
  }

  private static <T> T withDevices(Function<Map<String, Long>, T> action) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      long list = Verbs.IBV_GET_DEVICE_LIST.create(count.address());
      try {
        long bytes = count.get(JAVA_INT, 0) * JAVA_LONG.byteSize();
        Map<String, Long> devices = new LinkedHashMap<>();
        for (long device : MemorySegment.ofAddress(list).reinterpret(bytes).toArray(JAVA_LONG)) {
          devices.put(Verbs.IBV_GET_DEVICE_NAME.callForString(device), device);
        }
        return action.apply(devices);
      } finally {
        Verbs.IBV_FREE_DEVICE_LIST.call(list);
      }
    }
  }

  Limits limits() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = Structs.DEVICE.allocate(arena);
      Verbs.IBV_QUERY_DEVICE.run(address, attributes.address());
      return new Limits(
          Structs.DEVICE_PORTS.getInt(attributes),
          Structs.DEVICE_MAX_QP_WR.getInt(attributes),
          Structs.DEVICE_MAX_CQE.getInt(attributes),
          Structs.DEVICE_MAX_SRQ.getInt(attributes),
          Structs.DEVICE_MAX_SRQ_WR.getInt(attributes),
          Math.min(
              Structs.DEVICE_READS_POSTED.getInt(attributes),
              Structs.DEVICE_READS_SERVED.getInt(attributes)));
    }
  }

  PortInfo port(int number) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment port = Structs.PORT.allocate(arena);
      Verbs.IBV_QUERY_PORT.run(address, number, port.address());
      return new PortInfo(
          name,
          number,
          Structs.PORT_STATE.getInt(port),
          Structs.PORT_LINK_LAYER.get(port) == Constants.IBV_LINK_LAYER_ETHERNET,
          (Structs.PORT_FLAGS.get(port) & Constants.IBV_QPF_GRH_REQUIRED) != 0,
          Structs.PORT_LID.getInt(port),
          Structs.PORT_MTU.getInt(port),
          (int) Math.min(Structs.PORT_MAX_MESSAGE.get(port), LARGEST_MESSAGE),
          PortInfo.bitsPerSecond(Structs.PORT_WIDTH.getInt(port), Structs.PORT_SPEED.getInt(port)),
          gids(number, Structs.PORT_GIDS.getInt(port), Structs.GID.allocate(arena)),
          partitionKeys(number, Structs.PORT_KEYS.getInt(port), arena));
    }
  }

  /** A row that cannot be read counts as empty. */
  private List<Integer> partitionKeys(int port, int tableLength, Arena arena) {
    MemorySegment key = arena.allocate(Short.BYTES, Short.BYTES);
    return IntStream.range(0, tableLength)
        .mapToObj(
            index ->
                Verbs.IBV_QUERY_PKEY.callForInt(address, port, index, key.address()) != 0
                    ? 0
                    : Short.toUnsignedInt(key.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 0)))
        .toList();
  }

  private List<GidEntry> gids(int port, int tableLength, MemorySegment entry) {
    List<GidEntry> table = new ArrayList<>();
    for (int index = 0; index < Math.min(tableLength, GidEntry.MAX_ENTRIES); index++) {
      // Empty rows fail, and so do those of another network namespace.
      long size = Structs.GID.size();
      if (Verbs._IBV_QUERY_GID_EX.callForInt(address, port, index, entry.address(), 0, size) == 0) {
        table.add(
            new GidEntry(
                index,
                Gid.read(Structs.GID_VALUE.slice(entry)),
                Structs.GID_TYPE.getInt(entry),
                Structs.GID_INTERFACE.getInt(entry)));
      }
    }
    return List.copyOf(table);
  }

  @Override
  public void close() {
    Verbs.IBV_CLOSE_DEVICE.run(address);
  }
}
