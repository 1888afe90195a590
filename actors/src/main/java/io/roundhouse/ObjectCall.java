package io.roundhouse;

import io.roundhouse.CollectiveCall.Other;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.collective.Sequel;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Script;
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
final class ObjectCall {
  /** What has come to this rank, by source. Read it once the call has ended. */
  final NavigableMap<Integer, byte[]> values = new TreeMap<>();

  private final Members members;
  private final Other kind;
  private final int root;

  ObjectCall(Members members, Other kind, int root) {
    this.members = members;
    this.kind = kind;
    this.root = root;
  }

  /** A call that fails on all ranks that need this one. */
  Run.Plan failing(Fault fault) {
    return plan(List.of(), Buffer.empty(), Buffer.empty())
        .followedBy((_, answer) -> answer.giveUp(fault));
  }

  /** Only the root's bytes count. */
  Run.Plan broadcast(byte[] own) {
    long[] size = {own.length};
    return sizesThen(
        Shape.broadcast(root, 1, Long.BYTES),
        size,
        size,
        source -> root,
        () -> {
          if (isRoot()) {
            values.put(root, own);
          }
          Buffer data = isRoot() ? Buffer.of(own) : room(size, _ -> root);
          return payload(Shape.broadcast(root, size[0], 1), data, data);
        });
  }

  Run.Plan gather(byte[] own) {
    return gather(own, last -> last);
  }

  private Run.Plan gather(byte[] own, UnaryOperator<Run.Plan> ending) {
    long[] sizes = new long[isRoot() ? members.size() : 0];
    return sizesThen(
        Shape.gather(root, 1, Long.BYTES, false),
        new long[] {own.length},
        sizes,
        source -> source,
        () ->
            ending.apply(
                payload(
                    Shape.gatherv(root, own.length, Counts.of(sizes), 1, false),
                    Buffer.of(own),
                    room(sizes, source -> source))));
  }

  /** Other ranks than the root pass no blocks. */
  Run.Plan scatter(byte[][] blocks) {
    long[] sizes = lengths(blocks);
    long[] size = new long[1];
    return sizesThen(
        Shape.scatter(root, 1, Long.BYTES, false),
        sizes,
        size,
        _ -> root,
        () ->
            payload(
                Shape.scatterv(root, size[0], Counts.of(sizes), 1, false),
                Buffer.of(blocks),
                room(size, _ -> root)));
  }

  Run.Plan allgather(byte[] own) {
    long[] sizes = new long[members.size()];
    return sizesThen(
        Shape.allgather(1, Long.BYTES, false),
        new long[] {own.length},
        sizes,
        source -> source,
        () ->
            payload(
                Shape.allgatherv(Counts.of(sizes), 1, false),
                Buffer.of(own),
                room(sizes, source -> source)));
  }

  Run.Plan alltoall(byte[][] blocks) {
    long[] out = lengths(blocks);
    long[] in = new long[members.size()];
    return sizesThen(
        Shape.alltoall(1, Long.BYTES, false),
        out,
        in,
        source -> source,
        () ->
            payload(
                Shape.alltoallv(Counts.of(out), Counts.of(in), 1, false),
                Buffer.of(blocks),
                room(in, source -> source)));
  }

  /** The root folds all ranks' values into one, off the event loop, and broadcasts that. */
  Run.Plan allreduce(byte[] own, Function<Collection<byte[]>, byte[]> fold) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Sequel share =
        (_, answer) -> {
          if (!isRoot()) {
            answer.proceed(broadcast(new byte[0]));
            return;
          }
          OffLoop.run(
              loader,
              () -> {
                try {
                  byte[] result = fold.apply(values.values());
                  values.clear();
                  answer.proceed(broadcast(result));
                } catch (Throwable e) {
                  answer.giveUp(
                      Fault.causedBy("the codec or the operator threw on rank " + root, e));
                }
              });
        };
    return gather(own, last -> last.followedBy(share));
  }

  /** One round of the caller's own making. */
  Run.Plan plan(List<Step.Transfer> transfers, Buffer input, Buffer output) {
    return plan(Script.of(new Round(List.of(), transfers)), input, output);
  }

  /** Goes on with the next plan, unless one of the values that are to come is too large. */
  void proceedIfAllowed(
      long[] sizes, IntUnaryOperator sourceOf, Supplier<Run.Plan> next, Sequel.Answer answer) {
    int most = members.job().mostAllocated();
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
  Buffer room(long[] sizes, IntUnaryOperator sourceOf) {
    byte[][] arrays = new byte[sizes.length][];
    for (int i = 0; i < sizes.length; i++) {
      arrays[i] = new byte[(int) sizes[i]];
      values.put(sourceOf.applyAsInt(i), arrays[i]);
    }
    return Buffer.of(arrays);
  }

  private Run.Plan sizesThen(
      Shape shape,
      long[] sent,
      long[] received,
      IntUnaryOperator sourceOf,
      Supplier<Run.Plan> payload) {
    return plan(members.script(shape), Buffer.of(sent), Buffer.of(received))
        .followedBy((_, answer) -> proceedIfAllowed(received, sourceOf, payload, answer));
  }

  private Run.Plan payload(Shape shape, Buffer input, Buffer output) {
    return plan(members.uncachedScript(shape), input, output);
  }

  private Run.Plan plan(Script script, Buffer input, Buffer output) {
    return Binding.of(input, output, null).plan(members, script, kind.code(), root, 0);
  }

  private boolean isRoot() {
    return members.rank() == root;
  }

  private static long[] lengths(byte[][] blocks) {
    return Arrays.stream(blocks).mapToLong(block -> block.length).toArray();
  }
}
