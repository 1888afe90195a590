package io.roundhouse.internal.config;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name that the kernel gives this host. */
public final class HostName {
  private HostName() {}

  /** On Linux it asks no name server, as InetAddress.getLocalHost may. */
  public static String read() {
    try {
      return System.getProperty("os.name").equals("Linux")
          ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      throw new SettingsException("Cannot read this host's name: " + e, e);
    }
  }
}
