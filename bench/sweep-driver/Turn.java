import module java.base;

/**
 * Every job's timing of one cell, taken one after the other, and the cores' distance around each.
 */
record Turn(Cell cell, DoubleSummaryStatistics probes, Map<Library, Job.Timing> timings) {
  static final String HEADER =
      "test,bytes,distance,least_distance_ns,most_distance_ns,roundhouse_ns,other_ns,openmpi_ns,openmpi_sm_ns,mpich_ns,ratio,allocated";

  Distance distance() {
    return Distance.of(probes);
  }

  double nanos(Library library) {
    return timings.get(library).nanos();
  }

  double betterPeerNanos() {
    return timings.keySet().stream()
        .filter(library -> !library.isJava())
        .mapToDouble(this::nanos)
        .min()
        .orElseThrow();
  }

  double overBetterPeer(Library library) {
    return nanos(library) / betterPeerNanos();
  }

  String row() {
    String times =
        Stream.of(Library.values())
            .map(library -> timings.containsKey(library) ? "%.1f".formatted(nanos(library)) : "")
            .collect(Collectors.joining(","));
    return "%s,%d,%s,%.0f,%.0f,%s,%.4f,%.0f"
        .formatted(
            cell.test(),
            cell.bytes(),
            distance(),
            probes.getMin(),
            probes.getMax(),
            times,
            overBetterPeer(Library.ROUNDHOUSE),
            timings.get(Library.ROUNDHOUSE).allocated());
  }
}
