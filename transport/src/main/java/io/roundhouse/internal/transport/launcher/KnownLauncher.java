package io.roundhouse.internal.transport.launcher;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Variables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What may have started this process. A launcher's ranks inherit the variables of whatever started
 * the launcher, so the constants go from the innermost outwards.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing writes the array.
enum KnownLauncher {
  ROUNDHOUSE(Variables.RANK, Variables.SIZE),
  TORCHRUN("RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID", "MASTER_PORT"),
  OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"),
  PMI("PMI_RANK", "PMI_SIZE", "PMI_JOBID"),
  SLURM("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID"),
  KUBERNETES("JOB_COMPLETION_INDEX", Variables.SIZE);

  private static final String SLURM_INTERACTIVE_STEP = "4294967290";

  final String rankVariable;
  final String sizeVariable;

  /** Those that are the same for all ranks of a job, and tell it from any other. */
  private final String[] jobVariables;

  KnownLauncher(String rankVariable, String sizeVariable, String... jobVariables) {
    this.jobVariables = jobVariables;
    this.rankVariable = rankVariable;
    this.sizeVariable = sizeVariable;
  }

  static Optional<KnownLauncher> of(Variables env) {
    return Arrays.stream(values()).filter(launcher -> launcher.started(env)).findFirst();
  }

  /**
   * What is left of a process's variables without those that it has from a rank that started it.
   */
  static Variables notInherited(Variables env, Variables ofRank) {
    Variables own =
        env.withoutIfAsIn(
            ofRank,
            List.of(Variables.RANK, Variables.SIZE, Variables.RENDEZVOUS, Variables.SECRET));
    for (KnownLauncher launcher : values()) {
      if (launcher != ROUNDHOUSE) {
        List<String> names = new ArrayList<>(List.of(launcher.jobVariables));
        names.add(launcher.rankVariable);
        own = own.withoutIfAsIn(ofRank, names);
      }
    }
    return own;
  }

  /** Empty if neither the user nor this launcher names the job. */
  String jobName(Variables env) {
    return env.has(Variables.JOB)
        ? env.text(Variables.JOB)
        : Arrays.stream(jobVariables).map(env::text).collect(Collectors.joining(" ")).strip();
  }

  int rank(Variables env) {
    return env.number(rankVariable, 0, size(env) - 1);
  }

  int size(Variables env) {
    if (this == PMI && env.has("PMI_PORT") && !env.has(rankVariable)) {
      throw new TransportException(
          "the launcher offers PMI on a port (PMI_PORT), but Roundhouse needs PMI_FD:"
              + " run mpiexec without -pmi-port");
    }
    if (!env.has(sizeVariable)) {
      throw new TransportException(
          "%s is set, but the environment lacks %s, the number of ranks (%s)"
              .formatted(rankVariable, sizeVariable, Bootstraps.IF_NO_RANK));
    }
    return env.number(sizeVariable, 1, Bootstrap.MAX_RANKS);
  }

  boolean provesOneHost(Variables env, int size) {
    String all = Integer.toString(size);
    return switch (this) {
      case ROUNDHOUSE, KUBERNETES -> false;
      case TORCHRUN -> env.text("LOCAL_WORLD_SIZE").equals(all);
      case OPEN_MPI -> env.text("OMPI_COMM_WORLD_LOCAL_SIZE").equals(all);
      case PMI ->
          env.has("MPI_LOCALNRANKS")
              ? env.text("MPI_LOCALNRANKS").equals(all)
              : SLURM.provesOneHost(env, size);
      case SLURM ->
          env.text("SLURM_STEP_NUM_NODES").equals("1") && env.text(sizeVariable).equals(all);
    };
  }

  private boolean started(Variables env) {
    return switch (this) {
      case ROUNDHOUSE, OPEN_MPI, KUBERNETES -> env.has(rankVariable);
      // RANK alone could mean anything.
      case TORCHRUN -> env.has(rankVariable) && env.has("TORCHELASTIC_RUN_ID");
      // Where pmi2 is Slurm's default, its shells get PMI's variables too.
      case PMI ->
          (env.has(rankVariable) || env.has("PMI_PORT"))
              && (env.has("MPI_LOCALNRANKS") || !(isSlurmShell(env) || isInherited(env)));
      // A batch script has a rank, but no step.
      case SLURM -> env.has(rankVariable) && env.has(sizeVariable) && !isSlurmShell(env);
    };
  }

  /** The shell of salloc, or of srun --pty. */
  private static boolean isSlurmShell(Variables env) {
    return env.text("SLURM_STEP_ID").equals(SLURM_INTERACTIVE_STEP)
        || (env.has("SLURM_PTY_PORT")
            && env.text(SLURM.rankVariable).equals("0")
            && (env.text(SLURM.sizeVariable).equals("1")
                || !runsAProgram(env.text("SLURM_TASK_PID"))));
  }

  /** A shell that somebody types into has only options as its arguments. */
  private static boolean runsAProgram(String processId) {
    return processId.matches("\\d{1,9}")
        && ProcessHandle.of(Long.parseLong(processId))
            .flatMap(task -> task.info().arguments())
            .stream()
            .flatMap(Arrays::stream)
            .anyMatch(argument -> !argument.startsWith("-"));
  }

  /** A step that is started from a shell without PMI of its own keeps that shell's variables. */
  private static boolean isInherited(Variables env) {
    return env.text(PMI.sizeVariable).equals("1")
        && SLURM.started(env)
        && !env.text(SLURM.sizeVariable).equals("1");
  }
}
