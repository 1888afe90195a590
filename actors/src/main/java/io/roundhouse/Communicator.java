package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.Derivations;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.call.PointToPoint;
import io.roundhouse.internal.call.Recovery;
import io.roundhouse.internal.call.Scalars;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.request.Adopted;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.Neighbourhood;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that exchange messages and run collectives. Any thread may call it. Every
 * operation returns at once and finishes in the background, so leave its buffers alone until its
 * request has ended.
 *
 * <p>All members call the same collectives in the same order, so start them from one thread or one
 * chain of stages. A wrong argument throws {@link IllegalArgumentException} at the call, before
 * anything is sent. Every other error fails the request with a {@link RoundhouseException}.
 */
@CheckReturnValue
public sealed class Communicator extends CollectiveOperations<Request<Void>>
    implements AutoCloseable permits CartesianCommunicator, GraphCommunicator {
  /** As a source: a message from any rank. */
  public static final int ANY_SOURCE = Entry.ANY;

  /** As a receive's tag: a message with any tag. */
  public static final int ANY_TAG = Entry.ANY;

  /**
   * As a source or destination: nobody, as at the edge of a grid. The operation succeeds at once.
   * It is not −1, so that a stray {@code rank - 1} is an error.
   */
  public static final int NO_RANK = -3;

  private final PointToPoint pointToPoint;
  private final Recovery recovery;

  Communicator(Members members, @Nullable Neighbourhood topology) {
    super(members, topology);
    pointToPoint = new PointToPoint(members);
    recovery = new Recovery(members);
  }

  /** Returns this rank's number, from 0 to {@code size() - 1}. */
  public final int rank() {
    return members.rank();
  }

  /** Returns the number of ranks. */
  public final int size() {
    return members.size();
  }

  /** Returns the number that a member has in the world communicator. */
  public final int worldRank(int rank) {
    members.requireRank("rank", rank);
    return members.group().worldRank(rank);
  }

  /**
   * Sends a message with a tag of 0 or more. The request ends when the buffer may be reused. A send
   * of more than {@code roundhouse.messages.eager-limit}, by default 8 KiB or on shared memory up
   * to 60 KiB, waits for its receive. A smaller one usually does not, but do not rely on that.
   * Messages from one thread to one rank are matched in the order in which they were sent.
   */
  public final Request<Void> send(Buffer data, int destination, int tag) {
    return pointToPoint.send(Buffer.spanOf(data, "data"), destination, tag, data.untyped, false);
  }

  /** Like {@link #send}, but the request does not end before a receive has matched the message. */
  public final Request<Void> sendSynchronous(Buffer data, int destination, int tag) {
    return pointToPoint.send(Buffer.spanOf(data, "data"), destination, tag, data.untyped, true);
  }

  /**
   * Receives the oldest message that matches, of any length and type, into a new array. Unlike a
   * probe followed by a receive, it is safe when several threads receive. A message of more than
   * {@code roundhouse.limits.allocated-message} is dropped, and fails the request with {@link
   * TruncatedMessageException}.
   */
  public final Request<Message> receive(int source, int tag) {
    return pointToPoint.receive(source, tag, Message::new);
  }

  /**
   * Receives the oldest message that matches. It must have the buffer's element type, and may be
   * shorter; a longer one fails the request with {@link TruncatedMessageException}.
   */
  public final Request<Status> receive(Buffer into, int source, int tag) {
    return pointToPoint.receive(Buffer.spanOf(into, "into"), source, tag, into.untyped);
  }

  /**
   * Yields the source, tag and length of a matching message without receiving it. A message that a
   * pending receive takes is not seen.
   */
  public final Request<Status> probe(int source, int tag) {
    return pointToPoint.probe(source, tag, Preview::status);
  }

  /**
   * Returns what {@link #probe} would yield now, or nothing if it would have to wait.
   *
   * @throws RoundhouseException if the probe would fail, as it does once its source has failed
   * @throws IllegalStateException if called from a callback on the event loop
   */
  public final Optional<Status> tryProbe(int source, int tag) {
    return tryPreview(source, tag).map(Preview::status);
  }

  /** Like {@link #probe}, and also yields the type of the message's elements. */
  public final Request<Preview> preview(int source, int tag) {
    return pointToPoint.probe(source, tag, found -> found);
  }

  /** Like {@link #tryProbe}, and also returns the type of the message's elements. */
  public final Optional<Preview> tryPreview(int source, int tag) {
    return pointToPoint.tryPreview(source, tag);
  }

  /**
   * Returns a view that sends objects. It has this communicator's ranks, tags and order of
   * collectives.
   */
  public final <T> ObjectCommunicator<T> objects(Codec<T> codec) {
    return new ObjectCommunicator<>(
        members, pointToPoint, Objects.requireNonNull(codec, "codec must not be null"));
  }

  /** Combines one double from each rank, and yields the result on all. */
  public final Request<Double> allreduce(double value, Reduction op) {
    return Scalars.allreduce(
        members, ElementType.DOUBLE, Double.doubleToRawLongBits(value), arithmeticOf(op));
  }

  /** Combines one float from each rank, and yields the result on all. */
  public final Request<Float> allreduce(float value, Reduction op) {
    return Scalars.allreduce(
        members, ElementType.FLOAT, Float.floatToRawIntBits(value), arithmeticOf(op));
  }

  /** Combines one long from each rank, and yields the result on all. */
  public final Request<Long> allreduce(long value, Reduction op) {
    return Scalars.allreduce(members, ElementType.LONG, value, arithmeticOf(op));
  }

  /** Combines one int from each rank, and yields the result on all. */
  public final Request<Integer> allreduce(int value, Reduction op) {
    return Scalars.allreduce(members, ElementType.INT, value, arithmeticOf(op));
  }

  /**
   * Returns the same collectives in a form that plans them once, so that they can be started many
   * times.
   */
  public final PersistentCollectives persistent() {
    return new PersistentCollectives(members, topology);
  }

  /**
   * Makes a communicator of the ranks that pass the same color, which is 0 or more. They are
   * numbered by key, then by their rank here. It is a collective.
   */
  public final Request<Communicator> split(int color, int key) {
    return new Derivations(members).split(color, key, Communicator::plain);
  }

  /**
   * Makes a communicator of the ranks that pass true, in their present order. The other ranks get
   * an empty result. It is a collective.
   */
  public final Request<Optional<Communicator>> subset(boolean member) {
    return new Derivations(members)
        .split(
            member ? 0 : 1,
            0,
            made -> {
              if (!member) {
                made.close();
              }
              return Optional.of(plain(made)).filter(_ -> member);
            });
  }

  /**
   * Makes a communicator of these members, in this order. Unlike {@link #subset}, only they call
   * it, all with the same arguments. Calls with the same members and tag match in the order in
   * which they are made, so threads that call it at once need different tags.
   */
  public final Request<Communicator> among(int[] ranks, int tag) {
    return new Derivations(members)
        .among(
            Objects.requireNonNull(ranks, "ranks must not be null").clone(),
            tag,
            Communicator::plain);
  }

  /** Makes a communicator of the ranks on this rank's host, in their order. It is a collective. */
  public final Request<Communicator> splitByHost() {
    return new Derivations(members).splitByHost(Communicator::plain);
  }

  /**
   * Makes a communicator with the same ranks, topology and class, whose messages are separate from
   * those of this one. Give one to a library, so that its tags cannot collide with yours. It is a
   * collective.
   */
  public final Request<Communicator> duplicate() {
    return new Derivations(members).duplicate(this::withMembers);
  }

  /**
   * Arranges all ranks in a grid, in row-major order. They keep their rank numbers. Dimensions
   * given as 0 are chosen to be as equal as possible, the larger first: for 12 ranks, {@code {0,
   * 0}} gives 4 by 3. It is a collective.
   */
  public final Request<CartesianCommunicator> cartesian(int[] dimensions, boolean[] periodic) {
    Grid grid =
        Grid.of(
            size(),
            Objects.requireNonNull(dimensions, "dimensions must not be null"),
            Objects.requireNonNull(periodic, "periodic must not be null"));
    return new Derivations(members).cartesian(grid, made -> new CartesianCommunicator(made, grid));
  }

  /**
   * Makes a topology in which this rank receives from {@code sources} and sends to {@code
   * destinations}. A rank may be listed many times, also the caller. It is a collective, and fails
   * with {@link CollectiveMismatchException} unless both ends list every edge.
   */
  public final Request<GraphCommunicator> graph(int[] sources, int[] destinations) {
    int[] from = Objects.requireNonNull(sources, "sources must not be null").clone();
    int[] to = Objects.requireNonNull(destinations, "destinations must not be null").clone();
    return new Derivations(members).graph(from, to, made -> new GraphCommunicator(made, from, to));
  }

  /**
   * Returns the members that this rank knows to be gone, by their numbers here. As for {@link
   * RankFailedException}, they have died, cannot be reached, or have closed their Roundhouse. Other
   * ranks may learn of them sooner or later.
   */
  public final Set<Integer> failedRanks() {
    return recovery.failedRanks();
  }

  /**
   * Yields one of the {@link #failedRanks} that is not in {@code known}, as soon as there is one.
   * Messages that the member sent before may still wait to be received. This call is not a
   * collective. It works on a revoked communicator, and it can be cancelled.
   */
  public final Request<Integer> nextFailure(Set<Integer> known) {
    return recovery.nextFailure(known);
  }

  /**
   * Makes every member's pending and later operations on this communicator fail with {@link
   * RevokedException}. Only {@link #agree} and {@link #shrink} still work. One rank's call is
   * enough. A rank that has seen a failure calls it, so that the ranks which are waiting for it do
   * not wait for ever.
   */
  public final void revoke() {
    recovery.revoke();
  }

  /**
   * Yields the bitwise AND of the members' flags. All members that survive get the same result,
   * even if others fail during the call. Every live member must call it, and it works on a revoked
   * communicator. The flag of a member that fails may or may not count. If the network splits the
   * members into groups, the call fails with {@link RankFailedException} in every group that is not
   * a majority.
   *
   * @throws IllegalStateException while an earlier agree or shrink on this communicator is running
   */
  @Incubating
  public final Request<Integer> agree(int flag) {
    return recovery.agree(flag);
  }

  /**
   * Makes a communicator of the members that have neither failed nor closed their Roundhouse, in
   * their order and without a topology. Every live member must call it, and it works on a revoked
   * communicator. A member that fails during the call may still be in the result. Operations that
   * need that member then fail, and you can shrink again.
   */
  @Incubating
  public final Request<Communicator> shrink() {
    return recovery.shrink(Communicator::plain);
  }

  /**
   * Returns a request of this rank that ends like the stage, for a library that builds operations
   * of its own. It is not a collective. {@link Request#cancel} runs {@code withdrawal}, which may
   * end the stage. {@link Request#orTimeout} runs it too, and then fails the request.
   */
  @Incubating
  public final <T extends @Nullable Object> Request<T> adopt(
      CompletionStage<T> stage, Runnable withdrawal) {
    return new Adopted<>(
        members.job.requests,
        Objects.requireNonNull(stage, "stage must not be null"),
        Objects.requireNonNull(withdrawal, "withdrawal must not be null"));
  }

  /**
   * Frees this communicator on this rank, without waiting for the others. Pending operations go on.
   * New ones, including the starts of its plans, throw {@link IllegalStateException}. Messages that
   * no pending receive takes are dropped and logged, and a send that waits for such a receive
   * fails.
   *
   * @throws IllegalStateException for the world communicator, which closes with its Roundhouse
   */
  @Override
  public final void close() {
    members.close();
  }

  @Override
  public final String toString() {
    return members.name() + " (rank " + rank() + " of " + size() + ")";
  }

  @Override
  final Request<Void> use(Routine routine, Span input, Span output, @Nullable Combiner combiner) {
    return members.start(new Run<>(members.context, routine, input, output, combiner));
  }

  Communicator withMembers(Members same) {
    return plain(same);
  }

  private static Communicator plain(Members members) {
    return new Communicator(members, null);
  }
}
