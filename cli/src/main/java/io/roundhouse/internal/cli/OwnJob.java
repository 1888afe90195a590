package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.HostShare;
import io.roundhouse.internal.cli.launch.JobPlan;
import io.roundhouse.internal.cli.launch.Launcher;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.PortableLauncher;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.launch.RankCommand;
import io.roundhouse.internal.cli.launch.RankPlacement;
import io.roundhouse.internal.cli.rank.ExternalRankMain;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.threads.SharedJvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A job whose JVMs this process starts and watches. */
record OwnJob(JobOptions job, List<String> arguments, OutputStyle style) {
  private static final Duration USUAL_GRACE = Duration.ofSeconds(3);

  /** Returns its exit code. */
  int run(Function<ScratchFolder.Place, Program> finder) throws InterruptedException {
    RankPlacement places = job.placement.read();
    job.ranks.check(places.ranks());
    List<List<Integer>> jvms = places.jvms(job.ranksPerJvm());
    if (!PortableLauncher.isLinux()) {
      requirePortable(places, jvms);
    }
    boolean oneHost = places.isAllOnThisHost();
    ScratchFolder.Place place =
        oneHost ? ScratchFolder.Place.THIS_HOST : ScratchFolder.Place.ALL_HOSTS;
    Program program = finder.apply(place);
    List<String> options = job.checkedJvmOptions(program);
    List<ScratchFolder> folders = new ArrayList<>(program.scratch().stream().toList());
    if (job.trace.isPresent()) {
      ScratchFolder recordings = TracedJob.folderFor(job.trace.get(), place);
      options.addAll(TracedJob.jvmOptions(recordings.path()));
      folders.add(recordings);
    }
    // A rank that loses its connection must not delete the files of those that keep going.
    if (oneHost || !job.keepGoing) {
      folders.forEach(folder -> options.add(folder.asJvmOption()));
    }
    if (!PortableLauncher.isLinux()) {
      return runInOneJvm(jvms.getFirst(), job.ranks.of(jvms.getFirst(), options, places), program);
    }
    return runInProcesses(places, jvms, options, program);
  }

  private int runInProcesses(
      RankPlacement places, List<List<Integer>> jvms, List<String> options, Program program)
      throws InterruptedException {
    // Most JVMs have the same options, and making a command looks at the start-up cache.
    record Kind(List<String> options, HostShare share) {}
    Map<Kind, List<String>> byKind = new HashMap<>();
    List<JobPlan.Jvm> planned = new ArrayList<>();
    for (List<Integer> jvm : jvms) {
      Kind kind =
          new Kind(
              job.ranks.of(jvm, options, places),
              new HostShare(jvm.size(), places.beside(jvm.getFirst()).size()));
      if (!byKind.containsKey(kind)) {
        byKind.put(
            kind, RankCommand.of(RankMain.class, kind.share, kind.options, program, arguments));
      }
      List<String> command = new ArrayList<>(byKind.get(kind));
      if (jvm.size() > 1) {
        command.addAll(1, SharedJvm.jvmOptions(jvm, places.ranks(), job.unprefixed(style)));
      }
      planned.add(new JobPlan.Jvm(jvm, kind.share, command));
    }
    return Launcher.run(
        new JobPlan(
            places,
            planned,
            style,
            job.unprefixed(style),
            job.timeout,
            job.grace.orElse(USUAL_GRACE),
            job.keepGoing,
            job.listRanks,
            job.ranks.debug));
  }

  private void requirePortable(RankPlacement places, List<List<Integer>> jvms) {
    if (!places.isAllOnThisHost() || places.remoteShell().isPresent()) {
      throw PortableLauncher.needsLinux("a job on other hosts");
    }
    if (jvms.size() > 1) {
      throw PortableLauncher.needsLinux("a job of several processes");
    }
    if (job.ranks.bind.isPresent()) {
      throw PortableLauncher.needsLinux("--bind");
    }
  }

  private int runInOneJvm(List<Integer> all, List<String> options, Program program)
      throws InterruptedException {
    options.addAll(0, SharedJvm.jvmOptions(all, all.size(), job.unprefixed(style)));
    options.addAll(ExternalRankMain.jvmOptions(job.timeout));
    options.addAll(ExternalRankMain.asChildOfThisProcess(job.keepGoing));
    HostShare share = new HostShare(all.size(), all.size());
    return PortableLauncher.run(
        share.fillIn(RankCommand.of(ExternalRankMain.class, share, options, program, arguments)),
        job.grace.orElse(USUAL_GRACE),
        pid -> {
          if (job.listRanks) {
            System.err.println("roundhouse: all ranks are process " + pid);
          }
        });
  }
}
