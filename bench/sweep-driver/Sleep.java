import module java.base;

/** Counts the processor time that a job takes from the others while it should be asleep. */
final class Sleep {
  private final List<ProcessHandle> processes;
  private boolean begun;
  private long wallAtBegin;
  private long cpuAtBegin;
  private long wall;
  private long cpu;

  Sleep(List<ProcessHandle> processes) {
    this.processes = processes;
  }

  void begin() {
    begun = true;
    cpuAtBegin = cpuNanos();
    wallAtBegin = System.nanoTime();
  }

  void end() {
    if (begun) {
      wall += System.nanoTime() - wallAtBegin;
      cpu += cpuNanos() - cpuAtBegin;
    }
  }

  /** The kernel counts in ticks, so this is only right over many sleeps. */
  double load() {
    return wall == 0 ? 0 : (double) cpu / wall;
  }

  private long cpuNanos() {
    return processes.stream()
        .mapToLong(process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }
}
