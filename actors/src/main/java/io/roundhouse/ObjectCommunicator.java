package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.Buffers;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.call.PointToPoint;
import io.roundhouse.internal.objects.ObjectCall;
import io.roundhouse.internal.objects.OffLoop;
import io.roundhouse.internal.objects.SparseExchange;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.request.Derived;
import io.roundhouse.internal.request.Failure;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.wire.Fault;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A view of a {@link Communicator} that sends objects. It shares that communicator's ranks, tags
 * and order of collectives, and any number of its operations may be pending.
 *
 * <p>A value is encoded before the call returns, so it may then be changed. Every result is a
 * decoded copy, also of a rank's own value. Decoding runs on another thread than the event loop. If
 * a value cannot be encoded, the operation fails on this rank and on the ranks that were waiting
 * for the value. If bytes cannot be decoded, it fails on that rank alone.
 *
 * @param <T> the objects' type
 */
@CheckReturnValue
public final class ObjectCommunicator<T> {
  /** Starts the characters that are sent in place of a value which could not be encoded. */
  private static final String APOLOGY = "its sender could not encode it: ";

  private final Members members;
  private final PointToPoint pointToPoint;
  private final Codec<T> codec;

  ObjectCommunicator(Members members, PointToPoint pointToPoint, Codec<T> codec) {
    this.members = members;
    this.pointToPoint = pointToPoint;
    this.codec = codec;
  }

  /**
   * Sends the value's bytes as one message, like {@link Communicator#send}. If the value cannot be
   * encoded, the matching receive fails too.
   */
  public Request<Void> send(T value, int destination, int tag) {
    Objects.requireNonNull(value, "value must not be null");
    byte[] bytes;
    try {
      bytes = encode(value);
    } catch (Exception | Error e) {
      var _ =
          pointToPoint.send(
              Buffer.of((APOLOGY + e).toCharArray()).span, destination, tag, false, false);
      Promise<Void> failed = new Derived<>(members.job.requests);
      failed.end(
          new Failure(
              unencodable(e),
              "objects.send(destination %d, tag %d) on %s"
                  .formatted(destination, tag, members.name())));
      return failed;
    }
    return pointToPoint.send(Buffer.of(bytes).span, destination, tag, false, false);
  }

  /**
   * Receives the oldest message that matches, like {@link Communicator#receive(int, int)}.
   *
   * @throws IllegalArgumentException for {@link Communicator#NO_RANK}, from which no object can
   *     come
   */
  public Request<Received<T>> receive(int source, int tag) {
    if (source != Communicator.ANY_SOURCE) {
      members.requireRank("source", source);
    }
    return OffLoop.decode(
        members.job,
        pointToPoint.receive(source, tag, Message::new),
        "objects.receive() on " + members.name(),
        message -> {
          Status status = message.status();
          return new Received<>(
              decode(status.source(), () -> bytesOf(message)), status.source(), status.tag());
        });
  }

  /** Yields the root's value on every rank. The other ranks pass null. */
  public Request<T> broadcast(@Nullable T value, int root) {
    List<T> own =
        members.isRoot(root)
            ? List.of(Objects.requireNonNull(value, "value must not be null"))
            : List.of();
    return collective(
        CallText.Other.OBJECT_BROADCAST, root, own, ObjectCall::broadcast, this::only);
  }

  /** Yields all ranks' values in rank order on the root, and an empty list on the others. */
  public Request<List<T>> gather(T value, int root) {
    members.requireRank("root", root);
    return collective(
        CallText.Other.OBJECT_GATHER, root, one(value), ObjectCall::gather, this::inOrder);
  }

  /** Yields the root's value number r on rank r. The other ranks pass an empty list. */
  public Request<T> scatter(List<T> values, int root) {
    Objects.requireNonNull(values, "values must not be null");
    return collective(
        CallText.Other.OBJECT_SCATTER,
        root,
        members.isRoot(root) ? oneForEach(values) : List.of(),
        ObjectCall::scatter,
        this::only);
  }

  /** Yields all ranks' values in rank order. */
  public Request<List<T>> allgather(T value) {
    return collective(
        CallText.Other.OBJECT_ALLGATHER, 0, one(value), ObjectCall::allgather, this::inOrder);
  }

  /**
   * Sends value number r to rank r, and yields what the ranks have sent to this one, in rank order.
   */
  public Request<List<T>> alltoall(List<T> values) {
    return collective(
        CallText.Other.OBJECT_ALLTOALL, 0, oneForEach(values), ObjectCall::alltoall, this::inOrder);
  }

  /**
   * Folds all ranks' values from left to right, and yields the result on all. Rank 0 collects the
   * values and applies its operator, so it needs room for them all.
   */
  public Request<T> allreduce(T value, BinaryOperator<T> op) {
    Objects.requireNonNull(op, "op must not be null");
    Function<Collection<byte[]>, byte[]> fold =
        all -> encode(all.stream().map(codec::decode).reduce(op).orElseThrow());
    return collective(
        CallText.Other.OBJECT_ALLREDUCE,
        0,
        one(value),
        (call, bytes) -> call.allreduce(bytes, fold),
        this::only);
  }

  /**
   * Sends each value to the rank that is its key, and yields what has been sent to this rank, by
   * ascending source. All ranks call it, with an empty map if they have nothing to send. Apart from
   * one barrier, a rank communicates only with the ranks that it sends to or receives from.
   */
  public Request<Map<Integer, T>> exchange(Map<Integer, T> byDestination) {
    List<Integer> destinations = new ArrayList<>();
    List<T> values = new ArrayList<>();
    Objects.requireNonNull(byDestination, "byDestination must not be null")
        .forEach(
            (destination, value) -> {
              members.requireRank(
                  "destination",
                  Objects.requireNonNull(destination, "a destination must not be null"));
              destinations.add(destination);
              values.add(Objects.requireNonNull(value, "a value must not be null"));
            });
    return collective(
        CallText.Other.OBJECT_EXCHANGE,
        0,
        values,
        (call, bytes) -> {
          NavigableMap<Integer, byte[]> encoded = new TreeMap<>();
          for (int i = 0; i < bytes.length; i++) {
            encoded.put(destinations.get(i), bytes[i]);
          }
          return new SparseExchange(call, members, encoded).plan();
        },
        this::bySource);
  }

  private <R> Request<R> collective(
      CallText.Other kind,
      int root,
      List<T> values,
      BiFunction<ObjectCall, byte[][], Plan> planning,
      Function<Map<Integer, byte[]>, R> result) {
    members.requireOpen();
    ObjectCall call = new ObjectCall(members, kind, root);
    byte[][] bytes = new byte[values.size()][];
    Fault fault = null;
    try {
      Arrays.setAll(bytes, i -> encode(values.get(i)));
    } catch (Exception | Error e) {
      fault = unencodable(e);
    }
    Plan plan = fault == null ? planning.apply(call, bytes) : call.failing(fault);
    Promise<Void> run = members.start(new Run<>(members.context, plan));
    return OffLoop.decode(members.job, run, run, _ -> result.apply(call.values));
  }

  @SuppressWarnings("ReferenceEquality") // A codec for byte arrays may return the value itself.
  private byte[] encode(T value) {
    byte[] bytes = Objects.requireNonNull(codec.encode(value), "the codec returned null");
    return bytes == value ? bytes.clone() : bytes;
  }

  private Fault unencodable(Throwable cause) {
    return Fault.causedBy("rank " + members.rank() + " could not encode its object", cause);
  }

  private T decode(int source, Supplier<byte[]> bytes) {
    try {
      return codec.decode(bytes.get());
    } catch (Exception | Error e) {
      throw new OffLoop.Undecodable(source, e);
    }
  }

  private static byte[] bytesOf(Message message) {
    if (message.data().type() == ElementType.SHORT) {
      String text = new String(message.data().segment().toArray(ValueLayout.JAVA_CHAR));
      if (text.startsWith(APOLOGY)) {
        throw new IllegalStateException(text);
      }
    }
    return message.bytes();
  }

  private Map<Integer, T> bySource(Map<Integer, byte[]> encoded) {
    Map<Integer, T> values = new TreeMap<>();
    encoded.forEach((source, bytes) -> values.put(source, decode(source, () -> bytes)));
    return values;
  }

  private List<T> inOrder(Map<Integer, byte[]> encoded) {
    return new ArrayList<>(bySource(encoded).values());
  }

  private T only(Map<Integer, byte[]> encoded) {
    return inOrder(encoded).getFirst();
  }

  private List<T> one(T value) {
    return List.of(Objects.requireNonNull(value, "value must not be null"));
  }

  private List<T> oneForEach(List<T> values) {
    Buffers.requireLength(
        "values", Objects.requireNonNull(values, "values must not be null").size(), members.size());
    values.forEach(value -> Objects.requireNonNull(value, "an element of values must not be null"));
    return List.copyOf(values);
  }
}
