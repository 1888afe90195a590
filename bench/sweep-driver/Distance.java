import module java.base;

/** How far apart the first two cores are. A virtual machine's host changes that as it likes. */
enum Distance {
  NEAR,
  FAR,
  /** The cores moved during the turn, so its jobs did not meet the same machine. */
  CHANGING;

  /** Cores that share a cache pass a line in well under this, and others need well over it. */
  static final int FAR_NANOS = 90;

  static Distance of(DoubleSummaryStatistics nanos) {
    return nanos.getMax() < FAR_NANOS ? NEAR : nanos.getMin() >= FAR_NANOS ? FAR : CHANGING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Runs sweep-jobs/distance.c. */
  static final class Probe {
    private final Program program;

    Probe(Path folder) throws IOException {
      Files.createDirectory(folder);
      program = new Program("the probe", folder, List.of("distance", folder.toString()), true);
    }

    double nanos() throws IOException, InterruptedException {
      try {
        program.process.getOutputStream().write('\n');
        program.process.getOutputStream().flush();
      } catch (IOException _) {
        // It has ended, and the wait for its answer says why.
      }
      return Double.parseDouble(
          program.answer(Duration.ofMinutes(1), "to measure the cores' distance"));
    }
  }
}
