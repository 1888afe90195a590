package io.roundhouse.internal.schedules;

import java.util.List;

/**
 * What a schedule depends on in one rank's call, and so the key under which it is cached.
 *
 * @param count in units: the data, or one block where all are equal. Where they are not, it is the
 *     rank's own block, the total of counts that all ranks know, or in an all-to-all 0.
 * @param inPlace whether the call has one buffer for data and result. Except in an all-to-all,
 *     ranks may differ in this, so it never changes which messages are sent.
 * @param sends the blocks that are sent, where they may differ; otherwise empty
 * @param receives the blocks that are received, where they may differ; otherwise empty
 */
public record Shape(
    Operation operation,
    int root,
    long count,
    int unitBytes,
    boolean inPlace,
    boolean commutative,
    Counts sends,
    Counts receives,
    Neighbourhood neighbourhood) {
  private static final Neighbourhood NO_NEIGHBOURS =
      new Neighbourhood(List.of(), List.of(), List.of());

  public Shape {
    if (root < 0) {
      throw new IllegalArgumentException("The root is negative: " + root);
    }
    if (unitBytes < 1) {
      throw new IllegalArgumentException("A unit has at least one byte, not " + unitBytes);
    }
    if (count < 0) {
      throw new IllegalArgumentException("The count is negative: " + count);
    }
    long longest = Math.max(count, Math.max(sends.total(), receives.total()));
    if (longest > Long.MAX_VALUE / unitBytes) {
      throw new IllegalArgumentException(
          longest + " units of " + unitBytes + " bytes reach 2^63 bytes");
    }
  }

  Shape(
      Operation operation,
      int root,
      long count,
      int unitBytes,
      boolean inPlace,
      boolean commutative) {
    this(
        operation,
        root,
        count,
        unitBytes,
        inPlace,
        commutative,
        Counts.of(),
        Counts.of(),
        NO_NEIGHBOURS);
  }

  public static Shape barrier() {
    return new Shape(Operation.BARRIER, 0, 0, 1, true, true);
  }

  /** A broadcast names the output alone, and never writes the root's. */
  public static Shape broadcast(int root, long count, int unitBytes) {
    return new Shape(Operation.BROADCAST, root, count, unitBytes, true, true);
  }

  public static Shape allreduce(long count, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(Operation.ALLREDUCE, 0, count, unitBytes, inPlace, commutative);
  }

  /** Only the root has an output, or can be in place. */
  public static Shape reduce(
      int root, long count, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(Operation.REDUCE, root, count, unitBytes, inPlace, commutative);
  }

  /** Only the root has an output. In place, its own block is already there. */
  public static Shape gather(int root, long count, int unitBytes, boolean inPlace) {
    return new Shape(Operation.GATHER, root, count, unitBytes, inPlace, true);
  }

  /** As {@link #gather}. Only the root knows the counts; the others pass none. */
  public static Shape gatherv(
      int root, long ownCount, Counts counts, int unitBytes, boolean inPlace) {
    return new Shape(
        Operation.GATHERV,
        root,
        ownCount,
        unitBytes,
        inPlace,
        true,
        Counts.of(),
        counts,
        NO_NEIGHBOURS);
  }

  /** Only the root has an input. In place, it has no output and its own block stays put. */
  public static Shape scatter(int root, long count, int unitBytes, boolean inPlace) {
    return new Shape(Operation.SCATTER, root, count, unitBytes, inPlace, true);
  }

  /** As {@link #scatter}. Only the root knows the counts; the others pass none. */
  public static Shape scatterv(
      int root, long ownCount, Counts counts, int unitBytes, boolean inPlace) {
    return new Shape(
        Operation.SCATTERV,
        root,
        ownCount,
        unitBytes,
        inPlace,
        true,
        counts,
        Counts.of(),
        NO_NEIGHBOURS);
  }

  /** In place, the rank's own block is at its place in the output. */
  public static Shape allgather(long count, int unitBytes, boolean inPlace) {
    return new Shape(Operation.ALLGATHER, 0, count, unitBytes, inPlace, true);
  }

  public static Shape allgatherv(Counts counts, int unitBytes, boolean inPlace) {
    return new Shape(
        Operation.ALLGATHERV,
        0,
        counts.total(),
        unitBytes,
        inPlace,
        true,
        Counts.of(),
        counts,
        NO_NEIGHBOURS);
  }

  /** All ranks must agree on whether they call in place. */
  public static Shape alltoall(long count, int unitBytes, boolean inPlace) {
    return new Shape(Operation.ALLTOALL, 0, count, unitBytes, inPlace, true);
  }

  /** In place, each block is replaced by one as long, so the send counts may be left out. */
  public static Shape alltoallv(Counts send, Counts receive, int unitBytes, boolean inPlace) {
    if (inPlace && send.size() > 0 && !send.equals(receive)) {
      throw new IllegalArgumentException("In place, the send counts must equal the receive counts");
    }
    return new Shape(
        Operation.ALLTOALLV,
        0,
        0,
        unitBytes,
        inPlace,
        true,
        inPlace ? receive : send,
        receive,
        NO_NEIGHBOURS);
  }

  /** Units are bytes, and every range of the schedule lies within one block. */
  public static Shape alltoallw(Counts sendBytes, Counts receiveBytes) {
    return new Shape(
        Operation.ALLTOALLW, 0, 0, 1, false, true, sendBytes, receiveBytes, NO_NEIGHBOURS);
  }

  /** The rank's block ends at the start of the output, which in place holds the whole vector. */
  public static Shape reduceScatter(
      Counts counts, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(
        Operation.REDUCE_SCATTER,
        0,
        counts.total(),
        unitBytes,
        inPlace,
        commutative,
        Counts.of(),
        counts,
        NO_NEIGHBOURS);
  }

  public static Shape reduceScatterBlock(
      long count, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(Operation.REDUCE_SCATTER_BLOCK, 0, count, unitBytes, inPlace, commutative);
  }

  public static Shape scan(long count, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(Operation.SCAN, 0, count, unitBytes, inPlace, commutative);
  }

  /** Rank 0's output is never written. */
  public static Shape exclusiveScan(
      long count, int unitBytes, boolean inPlace, boolean commutative) {
    return new Shape(Operation.EXCLUSIVE_SCAN, 0, count, unitBytes, inPlace, commutative);
  }

  public static Shape neighbourAllgather(Neighbourhood neighbours, long count, int unitBytes) {
    return among(
        neighbours, Operation.NEIGHBOUR_ALLGATHER, count, unitBytes, Counts.of(), Counts.of());
  }

  public static Shape neighbourAllgatherv(
      Neighbourhood neighbours, long sendCount, Counts receive, int unitBytes) {
    return among(
        neighbours, Operation.NEIGHBOUR_ALLGATHERV, sendCount, unitBytes, Counts.of(), receive);
  }

  public static Shape neighbourAlltoall(Neighbourhood neighbours, long count, int unitBytes) {
    return among(
        neighbours, Operation.NEIGHBOUR_ALLTOALL, count, unitBytes, Counts.of(), Counts.of());
  }

  public static Shape neighbourAlltoallv(
      Neighbourhood neighbours, Counts send, Counts receive, int unitBytes) {
    return among(neighbours, Operation.NEIGHBOUR_ALLTOALLV, 0, unitBytes, send, receive);
  }

  /** Units are bytes, and every range of the schedule is one block. */
  public static Shape neighbourAlltoallw(
      Neighbourhood neighbours, Counts sendBytes, Counts receiveBytes) {
    return among(neighbours, Operation.NEIGHBOUR_ALLTOALLW, 0, 1, sendBytes, receiveBytes);
  }

  private static Shape among(
      Neighbourhood neighbours,
      Operation operation,
      long count,
      int unitBytes,
      Counts sends,
      Counts receives) {
    return new Shape(operation, 0, count, unitBytes, false, true, sends, receives, neighbours);
  }

  public long bytes() {
    return count * unitBytes;
  }

  /** The region that holds this rank's data at the start, except in a scatter. */
  public Region source() {
    return inPlace ? Region.OUTPUT : Region.INPUT;
  }
}
