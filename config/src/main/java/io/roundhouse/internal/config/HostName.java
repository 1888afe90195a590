package io.roundhouse.internal.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name that the kernel gives this host. */
public final class HostName {
  private HostName() {}

  /** Unlike InetAddress.getLocalHost, this asks no name server. */
  public static String read() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      throw new SettingsException("Cannot read this host's name: " + e, e);
    }
  }
}
