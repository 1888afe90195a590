package io.roundhouse.internal.schedules;

/**
 * What a schedule depends on in one rank's call, and so the key under which it is cached.
 *
 * @param count the length of the data, in units
 * @param inPlace whether the data starts in the output, so that the input is never named. Ranks may
 *     differ in this, so it never changes which messages are sent.
 */
public record Shape(
    Operation operation,
    int root,
    long count,
    int unitBytes,
    boolean inPlace,
    boolean commutative) {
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
    if (count > Long.MAX_VALUE / unitBytes) {
      throw new IllegalArgumentException(
          count + " units of " + unitBytes + " bytes reach 2^63 bytes");
    }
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

  public long bytes() {
    return count * unitBytes;
  }

  /** The region that holds this rank's data at the start. */
  public Region source() {
    return inPlace ? Region.OUTPUT : Region.INPUT;
  }
}
