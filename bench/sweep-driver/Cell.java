import module java.base;

/** A test at one size. */
record Cell(String test, int bytes) {
  static final List<String> USUAL_TESTS =
      List.of("barrier broadcast reduce allreduce gather scatter allgather alltoall reduce-scatter scan exclusive-scan ring ping-pong strided burst rate".split(" "));
  static final List<String> ALL_TESTS =
      Stream.concat(USUAL_TESTS.stream(), Stream.of("gatherv", "scatterv", "allgatherv", "alltoallv")).toList();

  static List<Cell> grid(List<String> tests, List<Integer> sizes) {
    return tests.stream()
        .flatMap(test -> (test.equals("barrier") ? List.of(0) : sizes).stream().map(bytes -> new Cell(test, bytes)))
        .toList();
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
