package io.roundhouse.internal.cli.tune;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.UnavailableException;
import io.roundhouse.internal.cli.bench.WrongDataException;
import io.roundhouse.internal.cli.options.DurationConverter;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.ProfileFile;
import io.roundhouse.internal.config.TextFiles;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code roundhouse tune}, as each rank runs it. */
@Command(name = "tune", description = "Measure the network, and write its profile and a report.")
public final class TuneCommand implements Callable<Integer> {
  /** For the launcher's start, the ranks' end and the files. */
  private static final Duration OVERHEAD = Duration.ofSeconds(2);

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Where rank 0 writes the profile (default: roundhouse-profile.conf). The report goes beside it.")
  Path out = Path.of("roundhouse-profile.conf");

  @Option(
      names = "--time",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "How long it may take in all (default: 2m).")
  Duration time = Duration.ofMinutes(2);

  @Override
  public Integer call() throws IOException {
    Config config = ConfigFactory.load();
    try (Roundhouse job = Roundhouse.start(config)) {
      Communicator world = job.world();
      if (world.size() < 2) {
        throw refusal("tune needs at least two ranks: use -n 2 or --hosts");
      }
      boolean speaks = world.rank() == 0;
      Optional<String> obstacle = speaks ? obstacle() : Optional.empty();
      if (world.allreduce(obstacle.isPresent() ? 1 : 0, Reduction.MAX).join() > 0) {
        // The launcher reports the first rank that fails, and only rank 0 knows the reason.
        if (speaks) {
          throw refusal(obstacle.orElseThrow() + ": choose another with --out");
        }
        return 0;
      }
      Progress progress = new Progress(speaks ? System.err::println : _ -> {});
      Duration left =
          time.minusMillis(ManagementFactory.getRuntimeMXBean().getUptime()).minus(OVERHEAD);
      Profile profile = new Tuner(world, config, left, progress).measure();
      if (speaks) {
        ProfileFile.write(profile, out);
        System.out.println("profile: " + out);
        TextFiles.replace(
            report(), new ProfilePage(profile, progress.leftOut(), progress.unsettled()).html());
        System.out.println("report: " + report());
        if (!progress.unsettled().isEmpty()) {
          System.err.println(
              "tune: some timings had not settled. Give it a longer --time, or stop other work on the hosts.");
        }
      }
    } catch (WrongDataException | UnavailableException e) {
      throw new ExecutionException(new CommandLine(this), "tune: " + e.getMessage(), e);
    }
    return 0;
  }

  private Optional<String> obstacle() throws IOException {
    if (Files.isDirectory(out)) {
      return Optional.of(out + " is a folder, not a file");
    }
    if (report().equals(out)) {
      return Optional.of(out + " would be both the profile and its report");
    }
    for (Path file : List.of(out, report())) {
      boolean exists = Files.exists(file);
      Path folder = (exists ? file.toRealPath() : file.toAbsolutePath()).resolveSibling("");
      if (exists && !(Files.isRegularFile(file) && Files.isWritable(file))) {
        return Optional.of("cannot write " + file + ", which is read-only or not a plain file");
      }
      try {
        Files.delete(Files.createTempFile(folder, ".roundhouse-", ""));
      } catch (IOException e) {
        return Optional.of(
            "cannot write %s, as %s is missing or not writable".formatted(file, folder));
      }
    }
    return Optional.empty();
  }

  private Path report() {
    return out.resolveSibling(
        out.getFileName().toString().replaceFirst("(?<=.)\\.(conf|html)$", "") + ".html");
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }
}
