package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.HostShare;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.launch.RankCommand;
import io.roundhouse.internal.cli.rank.ExternalRankMain;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.threads.SharedJvm;
import io.roundhouse.internal.cli.trace.Recorder;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.launcher.JvmRanks;
import io.roundhouse.internal.transport.os.Affinity;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/** What this process becomes when srun, mpiexec or the like has started it. */
final class ForeignTask {
  private ForeignTask() {}

  static List<String> command(
      JobOptions job,
      Function<ScratchFolder.Place, Program> finder,
      List<String> arguments,
      OutputStyle style)
      throws InterruptedException {
    List<String> misplaced =
        Stream.of(
                job.placement.given(),
                job.ranks.given(),
                job.grace.stream().map(_ -> "--grace"),
                Stream.of("--keep-going").filter(_ -> job.keepGoing),
                Stream.of("--list-ranks").filter(_ -> job.listRanks))
            .flatMap(given -> given)
            .toList();
    if (!misplaced.isEmpty()) {
      throw new LaunchException(
          "leave out %s: a launcher such as srun or mpiexec started this process as one rank, so it decides that (if this is a shell or a tool, and no rank, add --standalone)"
              .formatted(String.join(" and ", misplaced)));
    }
    if (job.sharesOneJvmPerHost()) {
      throw new LaunchException(
          "under a launcher such as srun or mpiexec, each task is a JVM: give --ranks-per-jvm the number of ranks for each");
    }
    int threads = job.ranksPerJvm();
    Program program = finder.apply(ScratchFolder.Place.THIS_HOST);
    List<String> options = job.checkedJvmOptions(program);
    if (threads > 1) {
      JvmRanks own = JvmRanks.ofTask(System.getenv(), threads);
      options.addAll(0, SharedJvm.jvmOptions(own.ranks, own.size, job.unprefixed(style)));
    }
    program.scratch().map(ScratchFolder::asJvmOption).ifPresent(options::add);
    options.addAll(ExternalRankMain.jvmOptions(job.timeout));
    job.trace.ifPresent(TracedJob::requireWritable);
    job.trace.map(Recorder::jvmOption).ifPresent(options::add);
    OptionalInt onHost = Bootstraps.ranksOnHost(System.getenv());
    // Ranks that are bound may still share their processors, as those of one socket do.
    int open = Runtime.getRuntime().availableProcessors();
    int cores =
        onHost.isPresent()
            ? Math.min(open, Affinity.ofMachine() / onHost.getAsInt())
            : open < Affinity.ofMachine() ? open : 1;
    return HostShare.fillIn(
        RankCommand.of(
            ExternalRankMain.class,
            new HostShare(threads, threads * onHost.orElse(1)),
            options,
            program,
            arguments),
        cores);
  }
}
