package io.roundhouse;

import io.roundhouse.internal.matching.Entry;

/**
 * A group of ranks that exchange messages and run collectives. Any thread may call it. Every
 * operation returns at once and finishes in the background, and its buffers are the library's until
 * its request has ended.
 *
 * <p>All members call the same collectives in the same order, so start them from one thread or one
 * chain of stages. A wrong argument throws {@link IllegalArgumentException} at the call, before
 * anything is sent; all else fails the request with a {@link RoundhouseException}.
 */
public final class Communicator {
  /** As a source: a message from any rank. */
  public static final int ANY_SOURCE = Entry.ANY;

  /** As a receive's tag: a message with any tag. */
  public static final int ANY_TAG = Entry.ANY;

  /**
   * As a source or destination: nobody, as at the edge of a grid. The operation succeeds at once.
   * It is not −1, so that a stray {@code rank - 1} is an error.
   */
  public static final int NO_RANK = -3;

  private final Membership members;
  private final PointToPoint pointToPoint;
  private final Collectives collectives;

  Communicator(Membership members) {
    this.members = members;
    pointToPoint = new PointToPoint(members);
    collectives = new Collectives(members);
  }

  /** Returns this rank's number, from 0 to {@code size() - 1}. */
  public int rank() {
    return members.group().rank();
  }

  /** Returns the number of ranks. */
  public int size() {
    return members.group().size();
  }

  /**
   * Sends a message with a tag of 0 or more. The request ends when the data has been copied out of
   * the buffer, which may not be before the receive is posted. Messages from one thread to one rank
   * match in the order of the calls.
   */
  public Request<Void> send(Buffer data, int destination, int tag) {
    return pointToPoint.send(data, destination, tag);
  }

  /**
   * Receives the oldest message that matches. It must have the buffer's element type, and may be
   * shorter; a longer one fails the request with {@link TruncatedMessageException}.
   */
  public Request<Status> receive(Buffer into, int source, int tag) {
    return pointToPoint.receive(into, source, tag);
  }

  /** Waits for a message that matches and that no posted receive takes, and leaves it waiting. */
  public Request<Status> probe(int source, int tag) {
    return pointToPoint.probe(source, tag);
  }

  /** Ends once every rank has called it. */
  public Request<Void> barrier() {
    return collectives.start(collectives.barrier());
  }

  /** Copies the root's buffer into every other rank's, which has the same type and count. */
  public Request<Void> broadcast(Buffer data, int root) {
    return collectives.start(collectives.broadcast(data, root));
  }

  /**
   * Combines all ranks' {@code send} buffers element by element, into each rank's {@code receive}.
   * Every rank gets the same bits. The two have the same type and count, and may be the same
   * memory.
   */
  public Request<Void> allreduce(Buffer send, Buffer receive, Reduction op) {
    return collectives.start(collectives.allreduce(send, receive, op));
  }

  /** Combines all ranks' buffers in place. */
  public Request<Void> allreduce(Buffer data, Reduction op) {
    return allreduce(data, data, op);
  }

  /** Combines one double from each rank, and yields the result on all. */
  public Request<Double> allreduce(double value, Reduction op) {
    double[] result = new double[1];
    Buffer mine = Buffer.of(new double[] {value});
    return collectives.start(collectives.allreduce(mine, Buffer.of(result), op), () -> result[0]);
  }

  /** Combines one float from each rank, and yields the result on all. */
  public Request<Float> allreduce(float value, Reduction op) {
    float[] result = new float[1];
    Buffer mine = Buffer.of(new float[] {value});
    return collectives.start(collectives.allreduce(mine, Buffer.of(result), op), () -> result[0]);
  }

  /** Combines one long from each rank, and yields the result on all. */
  public Request<Long> allreduce(long value, Reduction op) {
    long[] result = new long[1];
    Buffer mine = Buffer.of(new long[] {value});
    return collectives.start(collectives.allreduce(mine, Buffer.of(result), op), () -> result[0]);
  }

  /** Combines one int from each rank, and yields the result on all. */
  public Request<Integer> allreduce(int value, Reduction op) {
    int[] result = new int[1];
    Buffer mine = Buffer.of(new int[] {value});
    return collectives.start(collectives.allreduce(mine, Buffer.of(result), op), () -> result[0]);
  }

  @Override
  public String toString() {
    return members.group().name() + " (rank " + rank() + " of " + size() + ")";
  }
}
