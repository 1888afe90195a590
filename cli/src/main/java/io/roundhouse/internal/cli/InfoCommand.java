package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.ClassPath;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.verbs.MemoryLockLimit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code roundhouse info}. */
@Command(name = "info", description = "List this host's rails, and say which a job would use.")
final class InfoCommand implements Runnable {
  @Mixin SettingsOptions options = new SettingsOptions();

  @Override
  public void run() {
    Settings settings = options.read(ClassPath.ofLibrary());
    var findings = RailSurvey.of(settings).findings();
    new HostReport(settings.transports(), findings, MemoryLockLimit.bytes())
        .lines()
        .forEach(System.out::println);
  }
}
