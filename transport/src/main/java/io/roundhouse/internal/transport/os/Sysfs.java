package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.transport.PortReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;

/** What the kernel says of a device under /sys/class. Virtual devices leave much of it out. */
public final class Sysfs {
  private Sysfs() {}

  public static int numaNode(String deviceClass, String device) {
    return number(deviceClass, device, "device/numa_node").orElse(PortReport.UNKNOWN_NODE);
  }

  /** A network interface's nominal rate, or 0 if unknown. */
  public static long bitsPerSecond(String networkInterface) {
    return Math.max(0, number("net", networkInterface, "speed").orElse(0)) * 1_000_000L;
  }

  private static OptionalInt number(String deviceClass, String device, String attribute) {
    try {
      Path file = Path.of("/sys/class", deviceClass, device, attribute);
      return OptionalInt.of(Integer.parseInt(Files.readString(file).strip()));
    } catch (IOException | NumberFormatException unknown) {
      return OptionalInt.empty();
    }
  }
}
