import module java.base;

/** A test at one size. */
record Cell(String test, int bytes) {
  static final List<String> USUAL_TESTS =
      List.of(
          "barrier",
          "broadcast",
          "reduce",
          "allreduce",
          "gather",
          "scatter",
          "allgather",
          "alltoall",
          "reduce-scatter",
          "scan",
          "exclusive-scan",
          "ring",
          "ping-pong",
          "strided",
          "burst",
          "rate");
  static final List<String> ALL_TESTS =
      Stream.concat(
              USUAL_TESTS.stream(), Stream.of("gatherv", "scatterv", "allgatherv", "alltoallv"))
          .toList();

  /** The report has a line for each of these, so they do not depend on the seed. */
  static final Cell SMALL_BURST = new Cell("burst", Double.BYTES);

  static final Cell MESSAGE_RATE = new Cell("rate", Double.BYTES);

  static List<Cell> grid(List<String> tests, List<Integer> sizes) {
    Set<Cell> cells = new LinkedHashSet<>();
    for (String test : tests) {
      if (Band.of(sizes.getFirst()) == Band.SMALL) {
        Stream.of(SMALL_BURST, MESSAGE_RATE)
            .filter(cell -> cell.test.equals(test))
            .forEach(cells::add);
      }
      sizes.forEach(bytes -> cells.add(new Cell(test, test.equals("barrier") ? 0 : bytes)));
    }
    return List.copyOf(cells);
  }

  /** What a call's time and allocation are divided by, to give those of one message. */
  int messages() {
    return switch (test) {
      case "ping-pong" -> 2;
      case "burst", "rate" -> 64;
      default -> 1;
    };
  }

  Band band() {
    return Band.of(bytes);
  }

  @Override
  public String toString() {
    return bytes == 0 ? test : "%s of %,d B".formatted(test, bytes);
  }
}
