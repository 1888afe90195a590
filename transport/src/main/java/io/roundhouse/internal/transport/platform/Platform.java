package io.roundhouse.internal.transport.platform;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.roster.Devices;
import io.roundhouse.internal.transport.roster.Whereabouts;

/**
 * What a rank needs of the system that it runs on: an identity, devices, control messages and
 * sleep.
 */
public interface Platform {
  /**
   * A job that lies wholly in this JVM needs no more than Java, unless its settings ask for more.
   */
  static Platform of(Settings settings, Bootstrap bootstrap) {
    return of(settings, bootstrap.isInOneJvm(), System.getProperty("os.name"));
  }

  static Platform of(Settings settings, boolean oneProcess, String system) {
    if (oneProcess && settings.allowsInProcess()) {
      return new JavaPlatform();
    }
    if (!system.equals("Linux")) {
      throw new SettingsException(
          "%s needs Linux. On %s, a job works if all its ranks are threads of one JVM, and roundhouse.transports is not set."
              .formatted(
                  oneProcess
                      ? "The transport " + settings.transports().getFirst()
                      : "A job of several processes",
                  system));
    }
    if (settings.transports().contains(Settings.IN_PROCESS)) {
      throw new SettingsException(
          "roundhouse.transports is in-process, but this job has several processes");
    }
    return new LinuxPlatform(settings);
  }

  /** Equal exactly for ranks that can share memory. */
  String host();

  Whereabouts whereabouts();

  /** Opens the devices that reach other processes. See {@link Devices#open}. */
  void open(Devices devices, PortOptions options, int headerBytes, boolean oneHost);

  ControlPlane openControlPlane(PortOptions options, boolean oneHost);

  Sleeper newSleeper();
}
