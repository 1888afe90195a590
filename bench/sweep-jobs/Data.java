import java.util.Arrays;

/** A rank's buffers: what it sends, and what it must receive. Every value and sum is exact. */
final class Data {
  private static final int LINE = 8;
  private static final double PER_RANK = 1e8;

  private final int rank;
  private long stamp;
  double[] in = {};
  double[] out = {};

  Data(int rank) {
    this.rank = rank;
  }

  /** Makes room for a cell, and wipes the results of the last. */
  void prepare(Shape shape) {
    int needed = Math.max(shape.sent(), shape.received());
    if (needed > in.length) {
      in = new double[needed];
      out = new double[needed];
      Arrays.setAll(in, index -> value(rank, index));
    }
    Arrays.fill(out, 0, shape.received(), -1);
  }

  /** Changes one element of every cache line, so that no other core keeps a copy of any. */
  void rewrite(int sent) {
    double first = PER_RANK * (rank + 1) + ++stamp;
    for (int i = 0; i < sent; i += LINE) {
      in[i] = first + i;
    }
  }

  /** Throws unless the last call, which had this root, gave the right result. */
  void check(Shape shape, int root) {
    int count = shape.count();
    int ranks = shape.ranks();
    int all = shape.sitsOut() ? 0 : shape.received();
    switch (shape.test()) {
      case "barrier" -> {}
      case "broadcast" -> expect(0, rank == root ? 0 : all, 1, root, 1, 0);
      case "reduce" -> expect(0, rank == root ? all : 0, 1, 0, ranks, 0);
      case "allreduce" -> expect(0, all, 1, 0, ranks, 0);
      case "gather", "gatherv" -> expectBlocks(rank == root ? ranks : 0, count, 0);
      case "scatter", "scatterv" -> expect(0, all, 1, root, 1, rank * count);
      case "allgather", "allgatherv" -> expectBlocks(ranks, count, 0);
      case "alltoall", "alltoallv" -> expectBlocks(ranks, count, rank * count);
      case "reduce-scatter" -> expect(0, all, 1, 0, ranks, rank * count);
      case "scan" -> expect(0, all, 1, 0, rank + 1, 0);
      case "exclusive-scan" -> expect(0, rank > 0 ? all : 0, 1, 0, rank, 0);
      case "ring", "burst" -> expect(0, all, 1, shape.previous(), 1, 0);
      case "strided" -> expect(0, all, Shape.STRIDE, shape.previous(), 1, 0);
      case "ping-pong" -> expect(0, all, 1, shape.partner(), 1, 0);
      case "rate" -> expect(0, shape.partner() < rank ? all : 0, 1, shape.partner(), 1, 0);
      default -> throw new IllegalArgumentException("no check for " + shape.test());
    }
  }

  private void expectBlocks(int senders, int count, int from) {
    for (int sender = 0; sender < senders; sender++) {
      expect(sender * count, count, 1, sender, 1, from);
    }
  }

  /**
   * The results from {@code at} on must be the sums of these senders' data from {@code from} on.
   */
  private void expect(int at, int length, int step, int firstSender, int senders, int from) {
    for (int i = 0; i < length; i += step) {
      double wanted =
          senders * value(firstSender, from + i) + PER_RANK * senders * (senders - 1) / 2;
      if (out[at + i] != wanted) {
        throw new IllegalStateException(
            "rank %d: wrong result: element %d is %.1f, not %.1f"
                .formatted(rank, at + i, out[at + i], wanted));
      }
    }
  }

  private double value(int sender, int index) {
    return PER_RANK * (sender + 1) + index + (index % LINE == 0 ? stamp : 0);
  }
}
