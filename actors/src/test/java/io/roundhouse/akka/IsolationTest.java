package io.roundhouse.akka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings are read once for each JVM, so the application gets one of its own. */
class IsolationTest {
  private static final String LIBRARY =
      """
      library.home = ${user.dir}
      akka {
        library.home = ${library.home}
        extensions = ["io.roundhouse.akka.HostApplication$Plugin"]
        library-extensions += "io.roundhouse.akka.HostApplication$Plugin"
        log-config-on-start = on
        scheduler.implementation = library.Scheduler
        actor {
          provider = cluster
          serialize-messages = on
          default-mailbox.mailbox-type = "io.roundhouse.akka.HostApplication$Mailbox"
          typed.default-mailbox.mailbox-type = "io.roundhouse.akka.HostApplication$Mailbox"
          deployment."/*".dispatcher = library.dispatcher
        }
      }
      """;

  private static final String APPLICATION =
      """
      akka {
        log-config-on-start = off
        scheduler.implementation = akka.actor.LightArrayRevolverScheduler
        actor {
          provider = local
          serialize-messages = off
          deployment."/*".dispatcher = ""
          default-dispatcher.executor = thread-pool-executor
        }
      }
      """;

  @Test
  void akkaSettingsFromEverySourceReachTheApplicationsSystemAlone(@TempDir Path folder)
      throws Exception {
    Files.writeString(folder.resolve("reference.conf"), LIBRARY);
    Files.writeString(folder.resolve("application.conf"), APPLICATION);
    Path output = folder.resolve("output.txt");
    Process application =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                folder + ":" + System.getProperty("java.class.path"),
                "-Dakka.loglevel=DEBUG",
                "-Dakka.stdout-loglevel=DEBUG",
                "-Dakka.loggers.0=akka.event.Logging$DefaultLogger",
                "-Dakka.actor.debug.lifecycle=on",
                "-Dakka.use-slf4j=off",
                HostApplication.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(application.waitFor(Duration.ofMinutes(2))).as("it ends by itself").isTrue();
    } finally {
      application.destroyForcibly();
    }

    assertThat(Files.readString(output))
        .contains(
            "sums [2, 2]",
            "thread application-akka.actor.default-dispatcher-",
            "extended [application], with the mailbox [application]",
            "the application logs",
            "[DEBUG]")
        .doesNotContain("akka://rank-");
    assertThat(application.exitValue()).isZero();
  }
}
