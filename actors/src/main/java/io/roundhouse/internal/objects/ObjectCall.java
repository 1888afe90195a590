package io.roundhouse.internal.objects;

import io.roundhouse.ElementType;
import io.roundhouse.internal.call.Binding;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Views;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Sequel;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.wire.Fault;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One collective on encoded objects. The ranks first tell each other the sizes, and then move the
 * bytes in a {@link Sequel} of the same call.
 */
public final class ObjectCall {
  /** What has come to this rank, by source. Read it once the call has ended. */
  public final NavigableMap<Integer, byte[]> values = new TreeMap<>();

  private final Members members;
  private final CallText.Other kind;
  private final int root;

  public ObjectCall(Members members, CallText.Other kind, int root) {
    this.members = members;
    this.kind = kind;
    this.root = root;
  }

  /** A call that fails on all ranks that need this one. */
  public Plan failing(Fault fault) {
    return plan(List.of(), Contiguous.EMPTY, Contiguous.EMPTY)
        .followedBy((_, answer) -> answer.giveUp(fault));
  }

  /** The root passes one value, and the other ranks none. */
  public Plan broadcast(byte[][] own) {
    long[] size = {isRoot() ? own[0].length : 0};
    return sizesThen(
        Shape.broadcast(root, 1, Long.BYTES),
        size,
        size,
        () -> {
          if (isRoot()) {
            values.put(root, own[0]);
          }
          Span data = isRoot() ? Views.ofRows(own, ElementType.BYTE) : room(size, _ -> root);
          return planOnce(members.schedule(Shape.broadcast(root, size[0], 1)), data, data);
        });
  }

  public Plan gather(byte[][] own) {
    return gather(own, last -> last);
  }

  private Plan gather(byte[][] own, UnaryOperator<Plan> ending) {
    long[] in = new long[isRoot() ? members.size() : 0];
    return sizesThen(
        Shape.gather(root, 1, Long.BYTES, false),
        lengths(own),
        in,
        () ->
            ending.apply(
                payload(Shape.gatherv(root, own[0].length, Counts.of(in), 1, false), own, in)));
  }

  /** Other ranks than the root pass no blocks. */
  public Plan scatter(byte[][] blocks) {
    long[] out = lengths(blocks);
    long[] in = new long[1];
    return sizesThen(
        Shape.scatter(root, 1, Long.BYTES, false),
        out,
        in,
        () -> payload(Shape.scatterv(root, in[0], Counts.of(out), 1, false), blocks, in));
  }

  public Plan allgather(byte[][] own) {
    long[] in = new long[members.size()];
    return sizesThen(
        Shape.allgather(1, Long.BYTES, false),
        lengths(own),
        in,
        () -> payload(Shape.allgatherv(Counts.of(in), 1, false), own, in));
  }

  public Plan alltoall(byte[][] blocks) {
    long[] out = lengths(blocks);
    long[] in = new long[members.size()];
    return sizesThen(
        Shape.alltoall(1, Long.BYTES, false),
        out,
        in,
        () -> payload(Shape.alltoallv(Counts.of(out), Counts.of(in), 1, false), blocks, in));
  }

  /** The root folds all ranks' values into one, off the event loop, and broadcasts that. */
  public Plan allreduce(byte[][] own, Function<Collection<byte[]>, byte[]> fold) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Sequel share =
        (_, answer) -> {
          if (!isRoot()) {
            answer.proceed(broadcast(new byte[0][]));
            return;
          }
          OffLoop.run(
              loader,
              () -> {
                try {
                  byte[] result = fold.apply(values.values());
                  values.clear();
                  answer.proceed(broadcast(new byte[][] {result}));
                } catch (Throwable e) {
                  answer.giveUp(
                      Fault.causedBy("the codec or the operator threw on rank " + root, e));
                }
              });
        };
    return gather(own, last -> last.followedBy(share));
  }

  /** One round of the caller's own making. */
  Plan plan(List<Step.Transfer> transfers, Span input, Span output) {
    return planOnce(Schedule.of(new Round(List.of(), transfers)), input, output);
  }

  /** Goes on with the next plan, unless one of the values that are to come is too large. */
  void proceedIfAllowed(
      long[] sizes, IntUnaryOperator sourceOf, Supplier<Plan> next, Sequel.Answer answer) {
    int most = members.job.mostAllocated();
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] > most) {
        answer.giveUp(
            Fault.tooLarge("the object from rank " + sourceOf.applyAsInt(i), sizes[i], most));
        return;
      }
    }
    answer.proceed(next.get());
  }

  /** New arrays for the values that are to come, end to end. */
  Span room(long[] sizes, IntUnaryOperator sourceOf) {
    byte[][] arrays = new byte[sizes.length][];
    for (int i = 0; i < sizes.length; i++) {
      arrays[i] = new byte[(int) sizes[i]];
      values.put(sourceOf.applyAsInt(i), arrays[i]);
    }
    return Views.ofRows(arrays, ElementType.BYTE);
  }

  /** Never on a board, whose steps a rank with a {@link #failing} plan would not count. */
  private Plan sizesThen(Shape shape, long[] out, long[] in, Supplier<Plan> payload) {
    Binding sizes = Binding.of(Contiguous.of(out), Contiguous.of(in), null);
    return sizes
        .plan(members, shape, () -> members.schedule(shape), sizes.signature(kind.code(), root, 0))
        .followedBy((_, answer) -> proceedIfAllowed(in, sourcesOf(in), payload, answer));
  }

  private Plan payload(Shape shape, byte[][] blocks, long[] in) {
    return planOnce(
        members.schedule(shape), Views.ofRows(blocks, ElementType.BYTE), room(in, sourcesOf(in)));
  }

  /** A rank gets one value from the root, or one from each rank. */
  private IntUnaryOperator sourcesOf(long[] sizes) {
    return index -> sizes.length == 1 ? root : index;
  }

  private Plan planOnce(Schedule schedule, Span input, Span output) {
    Binding data = Binding.of(input, output, null);
    return data.planOnce(schedule, data.signature(kind.code(), root, 0));
  }

  private boolean isRoot() {
    return members.rank() == root;
  }

  private static long[] lengths(byte[][] blocks) {
    return Arrays.stream(blocks).mapToLong(block -> block.length).toArray();
  }
}
