/**
 * What one rank does in a cell, in doubles: the count that it passes to the call, and how far the
 * call reaches into the buffers that it sends from and receives into.
 */
record Shape(String test, int rank, int ranks, int count, int sent, int received) {
  static final int WINDOW = 64;
  static final int STRIDE = 3;

  /** A window's messages have the cell's size up to this count, and share it where it is large. */
  private static final int SMALL = 32;

  static Shape of(String test, int bytes, int rank, int ranks) {
    int whole = bytes / Double.BYTES;
    int part = Math.max(1, whole / ranks);
    int message = Math.max(Math.min(whole, SMALL), whole / WINDOW);
    return switch (test) {
      case "barrier" -> new Shape(test, rank, ranks, 0, 0, 0);
      case "gather", "gatherv", "allgather", "allgatherv" ->
          new Shape(test, rank, ranks, part, part, part * ranks);
      case "scatter", "scatterv", "reduce-scatter" ->
          new Shape(test, rank, ranks, part, part * ranks, part);
      case "alltoall", "alltoallv" ->
          new Shape(test, rank, ranks, part, part * ranks, part * ranks);
      case "strided" -> new Shape(test, rank, ranks, whole, STRIDE * whole, STRIDE * whole);
      case "burst", "rate" ->
          new Shape(test, rank, ranks, message, WINDOW * message, WINDOW * message);
      default -> new Shape(test, rank, ranks, whole, whole, whole);
    };
  }

  int next() {
    return (rank + 1) % ranks;
  }

  int previous() {
    return (rank + ranks - 1) % ranks;
  }

  int partner() {
    return rank ^ 1;
  }

  /** Whether the test is for pairs, and this is the last of an odd number of ranks. */
  boolean sitsOut() {
    return partner() == ranks && (test.equals("ping-pong") || test.equals("rate"));
  }
}
