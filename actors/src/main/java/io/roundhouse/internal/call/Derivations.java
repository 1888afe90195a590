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
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The collectives that make communicators. Each takes the function that wraps the new members. */
public record Derivations(Members members) {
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
    return start(plan, Run.UNNUMBERED, color, "split(" + color + ")", chosen, kind);
  }

  public <T> Request<T> splitByHost(Function<Members, T> kind) {
    return alike(CallText.Other.SPLIT_BY_HOST, 0, "splitByHost", members::hostOf, kind);
  }

  public <T> Request<T> subgrid(Grid grid, boolean[] keep, Function<Members, T> kind) {
    return alike(
        CallText.Other.SUBGRID,
        Arrays.hashCode(keep),
        "subgrid",
        rank -> grid.firstAlong(keep, rank),
        kind);
  }

  public <T> Request<T> duplicate(Function<Members, T> kind) {
    return alike(CallText.Other.DUPLICATE, 0, "duplicate", _ -> 0, kind);
  }

  public <T> Request<T> cartesian(Grid grid, Function<Members, T> kind) {
    return alike(CallText.Other.CARTESIAN, grid.digest(), "cartesian", _ -> 0, kind);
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
    return start(plan, Run.UNNUMBERED, 0, "graph", all, kind);
  }

  /**
   * A barrier of these ranks alone, whose number comes from its arguments and not from its order.
   */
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
    Binding data = Binding.reading(Contiguous.EMPTY);
    Plan plan =
        data.planOnce(barrierAmong(ranks), data.signature(CallText.Other.AMONG.code(), 0, 0));
    // No other call's number starts with these two bits.
    return start(
        plan,
        Digest.of(arguments, members.countAssembly(arguments)) >>> 2 | Long.MIN_VALUE,
        0,
        "among",
        () -> ranks,
        kind);
  }

  private Schedule barrierAmong(int[] ranks) {
    Range nothing = new Range(Region.OUTPUT, 0, 0);
    int own = Arrays.stream(ranks).boxed().toList().indexOf(members.rank());
    List<Round> rounds = new ArrayList<>();
    for (int distance = 1; distance < ranks.length; distance *= 2) {
      Step.Transfer send = new Step.Send(ranks[(own + distance) % ranks.length], nothing);
      rounds.add(
          new Round(
              List.of(),
              List.of(
                  send,
                  new Step.Receive(ranks[Math.floorMod(own - distance, ranks.length)], nothing))));
    }
    return new Schedule(rounds, 0);
  }

  /** Joins the ranks of one color, where each can work out the others' colors. */
  private <T> Request<T> alike(
      CallText.Other call,
      int arguments,
      String how,
      IntUnaryOperator colorOf,
      Function<Members, T> kind) {
    int color = colorOf.applyAsInt(members.rank());
    int[] chosen = everyone().filter(rank -> colorOf.applyAsInt(rank) == color).toArray();
    Plan plan =
        Binding.reading(Contiguous.EMPTY).plan(members, Shape.barrier(), call.code(), arguments, 0);
    return start(plan, Run.UNNUMBERED, color, how, () -> chosen, kind);
  }

  private <T> Request<T> start(
      Plan plan,
      long number,
      int color,
      String how,
      Supplier<int[]> chosen,
      Function<Members, T> kind) {
    Run<T> run =
        new Run<>(members.context, plan) {
          private @Nullable Context made;

          @Override
          public void onStart(Scratch memory) {
            made = members.expect(tag, color, this);
          }

          @Override
          public T result() {
            return kind.apply(members.derive(how, Objects.requireNonNull(made), chosen.get()));
          }
        };
    run.tag = number;
    return members.start(run);
  }

  private IntStream everyone() {
    return IntStream.range(0, members.size());
  }
}
