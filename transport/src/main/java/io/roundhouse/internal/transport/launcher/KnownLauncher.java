package io.roundhouse.internal.transport.launcher;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Variables;
import java.util.Arrays;
import java.util.Optional;

/**
 * What may have started this process. A launcher's ranks inherit the variables of whatever started
 * the launcher, so the constants go from the innermost outwards.
 */
enum KnownLauncher {
  ROUNDHOUSE(Variables.RANK, Variables.SIZE),
  TORCHRUN("RANK", "WORLD_SIZE"),
  OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
  PMI("PMI_RANK", "PMI_SIZE"),
  SLURM("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
  KUBERNETES("JOB_COMPLETION_INDEX", Variables.SIZE);

  private static final String SLURM_INTERACTIVE_STEP = "4294967290";

  final String rankVariable;
  final String sizeVariable;

  KnownLauncher(String rankVariable, String sizeVariable) {
    this.rankVariable = rankVariable;
    this.sizeVariable = sizeVariable;
  }

  static Optional<KnownLauncher> of(Variables env) {
    return Arrays.stream(values()).filter(launcher -> launcher.started(env)).findFirst();
  }

  int size(Variables env) {
    if (this == PMI && env.has("PMI_PORT") && !env.has(rankVariable)) {
      throw new TransportException(
          "the launcher offers PMI on a port (PMI_PORT), but Roundhouse needs PMI_FD:"
              + " run mpiexec without -pmi-port");
    }
    if (!env.has(sizeVariable)) {
      throw new TransportException(
          "%s is set, but the environment lacks %s, the number of ranks"
              .formatted(rankVariable, sizeVariable));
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
        || (env.has("SLURM_PTY_PORT") && env.text(SLURM.sizeVariable).equals("1"));
  }

  /** A step that is started from a shell without PMI of its own keeps that shell's variables. */
  private static boolean isInherited(Variables env) {
    return env.text(PMI.sizeVariable).equals("1")
        && SLURM.started(env)
        && !env.text(SLURM.sizeVariable).equals("1");
  }
}
