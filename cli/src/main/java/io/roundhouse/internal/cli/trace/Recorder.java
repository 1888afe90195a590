package io.roundhouse.internal.cli.trace;

import io.roundhouse.internal.config.HostName;
import io.roundhouse.internal.observe.RankEvent;
import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.Recording;

/** A rank's flight recording, which its JVM writes as it exits. */
public final class Recorder {
  private static final String PROPERTY = "io.roundhouse.launcher.recording";
  private static final long MOST_BYTES = 64 << 20;

  private Recorder() {}

  /** Has a rank record into a file whose path starts with this one. */
  public static String jvmOption(Path prefix) {
    return "-D" + PROPERTY + "=" + prefix.toAbsolutePath();
  }

  /** Starts the recording, if the launcher has asked for one. */
  public static void startIfAsked() throws IOException {
    String prefix = System.getProperty(PROPERTY);
    if (prefix != null) {
      Recording recording = new Recording();
      RankEvent.KINDS.forEach(recording::enable);
      recording.setMaxSize(MOST_BYTES);
      recording.setDestination(
          Path.of(
              "%s.%s-%d.jfr".formatted(prefix, HostName.read(), ProcessHandle.current().pid())));
      recording.setDumpOnExit(true);
      recording.start();
    }
  }
}
