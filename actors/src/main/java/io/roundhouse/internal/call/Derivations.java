package io.roundhouse.internal.call;

import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.ElementType;
import io.roundhouse.Request;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Scratch;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.BuiltIn;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.PackedList;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.wire.Signature;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The collectives that make communicators. Each takes the function that wraps the new members. */
public record Derivations(Members members) {
  /** In place of a color, which is never negative. */
  private static final int NAMED = -1;

  public <T> Request<T> split(int color, int key, Function<Members, T> kind) {
    if (color < 0) {
      throw new IllegalArgumentException("A color must be 0 or more, not " + color);
    }
    int[] choices = new int[2 * members.size()];
    Binding data =
        Binding.of(
            Contiguous.of(new int[] {color, key}, 2, ElementType.INT),
            Contiguous.of(choices, choices.length, ElementType.INT),
            null);
    Supplier<int[]> chosen =
        () ->
            everyone()
                .filter(rank -> choices[2 * rank] == color)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> choices[2 * rank + 1]))
                .mapToInt(Integer::intValue)
                .toArray();
    Plan plan =
        data.plan(
            members, Shape.allgather(2, Integer.BYTES, false), CallText.Other.SPLIT.code(), 0, 0);
    return start(plan, color, "split(" + color + ")", chosen, kind);
  }

  public <T> Request<T> splitByHost(Function<Members, T> kind) {
    return alike(CallText.Other.SPLIT_BY_HOST, 0, "splitByHost", members::hostOf, kind);
  }

  public <T> Request<T> subgrid(Grid grid, boolean[] keep, Function<Members, T> kind) {
    return alike(
        CallText.Other.SUBGRID,
        PackedList.of(IntStream.range(0, keep.length).mapToLong(d -> keep[d] ? 1 : 0).toArray()),
        "subgrid",
        rank -> grid.firstAlong(keep, rank),
        kind);
  }

  public <T> Request<T> duplicate(Function<Members, T> kind) {
    return alike(CallText.Other.DUPLICATE, 0, "duplicate", _ -> 0, kind);
  }

  public <T> Request<T> cartesian(Grid grid, Function<Members, T> kind) {
    return alike(CallText.Other.CARTESIAN, grid.packed(), "cartesian", _ -> 0, kind);
  }

  /**
   * An edge that only one end lists would hang every exchange, so the ranks balance their books.
   */
  public <T> Request<T> graph(int[] sources, int[] destinations, Function<Members, T> kind) {
    long[] balance = new long[1];
    for (int source : sources) {
      members.requireRank("source", source);
      balance[0] -= Digest.of(source, members.rank());
    }
    for (int destination : destinations) {
      members.requireRank("destination", destination);
      balance[0] += Digest.of(members.rank(), destination);
    }
    Binding data =
        Binding.of(Contiguous.of(balance), Contiguous.of(balance), Arithmetic.of(BuiltIn.SUM));
    Plan plan =
        data.plan(
            members, Shape.allreduce(1, Long.BYTES, true, true), CallText.Other.GRAPH.code(), 0, 0);
    Supplier<int[]> all =
        () -> {
          if (balance[0] != 0) {
            throw new CollectiveMismatchException(
                "graph() on %s failed: some rank lists an edge that its other end does not"
                    .formatted(members.name()));
          }
          return everyone().toArray();
        };
    return start(plan, 0, "graph", all, kind);
  }

  /** The first of these ranks names the new communicator, and then they alone hold a barrier. */
  public <T> Request<T> among(int[] ranks, int tag, Function<Members, T> kind) {
    members.requireOpen();
    Arrays.stream(ranks).forEach(rank -> members.requireRank("member", rank));
    if (Arrays.stream(ranks).distinct().count() < ranks.length
        || Arrays.stream(ranks).noneMatch(rank -> rank == members.rank())) {
      throw new IllegalArgumentException(
          "The members must differ and include the caller, rank %d, but they are %s"
              .formatted(members.rank(), Arrays.toString(ranks)));
    }
    long arguments =
        Digest.of(
            LongStream.concat(LongStream.of(tag), Arrays.stream(ranks).asLongStream()).toArray());
    long[] name = {members.assemblies.newName()};
    Binding naming = Binding.reading(Contiguous.of(name));
    Signature signature = naming.signature(CallText.Other.AMONG.code(), tag, 0);
    Plan barrier = naming.planOnce(members.schedule(Shape.barrier(), ranks), signature);
    Plan plan =
        naming
            .planOnce(members.schedule(Shape.broadcast(0, 1, Long.BYTES), ranks), signature)
            .followedBy(
                (making, answer) -> {
                  ((Making<?>) making).expect(name[0], NAMED);
                  answer.proceed(barrier);
                });
    Run<T> run = new Making<>(plan, "among", () -> ranks, kind);
    members.assemblies.start(arguments, run);
    return run;
  }

  /** Joins the ranks of one color, where each can work out the others' colors. */
  private <T> Request<T> alike(
      CallText.Other call,
      long arguments,
      String how,
      IntUnaryOperator colorOf,
      Function<Members, T> kind) {
    int color = colorOf.applyAsInt(members.rank());
    int[] chosen = everyone().filter(rank -> colorOf.applyAsInt(rank) == color).toArray();
    Plan plan =
        Binding.reading(Contiguous.EMPTY).plan(members, Shape.barrier(), call.code(), 0, arguments);
    return start(plan, color, how, () -> chosen, kind);
  }

  private <T> Request<T> start(
      Plan plan, int color, String how, Supplier<int[]> chosen, Function<Members, T> kind) {
    return members.start(
        new Making<>(plan, how, chosen, kind) {
          @Override
          public void onStart(Scratch memory) {
            expect(tag, color);
          }
        });
  }

  private class Making<T> extends Run<T> {
    private final String how;
    private final Supplier<int[]> chosen;
    private final Function<Members, T> kind;
    private @Nullable Context made;

    Making(Plan plan, String how, Supplier<int[]> chosen, Function<Members, T> kind) {
      super(members.context, plan);
      this.how = how;
      this.chosen = chosen;
      this.kind = kind;
    }

    /** Call it before the steps that let any other rank finish. */
    final void expect(long call, int color) {
      made = members.expect(call, color, this);
    }

    @Override
    public final T result() {
      return kind.apply(members.derive(how, Objects.requireNonNull(made), chosen.get()));
    }
  }

  private IntStream everyone() {
    return IntStream.range(0, members.size());
  }
}
