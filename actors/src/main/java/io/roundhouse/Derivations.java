package io.roundhouse;

import io.roundhouse.CollectiveCall.Other;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.Shape;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The collectives that make communicators. */
record Derivations(Members members) {
  Request<Communicator> split(int color, int key) {
    return split(color, key, made -> made);
  }

  Request<Optional<Communicator>> subset(boolean member) {
    return split(
        member ? 0 : 1,
        0,
        made -> {
          if (!member) {
            made.close();
          }
          return Optional.of(made).filter(_ -> member);
        });
  }

  Request<Communicator> splitByHost() {
    return alike(
        Other.SPLIT_BY_HOST,
        0,
        "splitByHost",
        members::hostOf,
        same -> new Communicator(same, null));
  }

  Request<CartesianCommunicator> subgrid(Grid grid, boolean[] keep) {
    Grid kept = grid.keeping(keep);
    return alike(
        Other.SUBGRID,
        Arrays.hashCode(keep),
        "subgrid",
        rank -> grid.firstAlong(keep, rank),
        line -> new CartesianCommunicator(line, kept));
  }

  /** Joins the ranks of one color, where each can work out the others' colors. */
  private <T> Request<T> alike(
      Other call, int arguments, String how, IntUnaryOperator colorOf, Function<Members, T> kind) {
    int color = colorOf.applyAsInt(members.rank());
    int[] chosen = everyone().filter(rank -> colorOf.applyAsInt(rank) == color).toArray();
    return members
        .calls()
        .derive(
            barrier(call, arguments),
            color,
            context -> kind.apply(members.derive(how, context, chosen)));
  }

  private <T> Request<T> split(int color, int key, Function<Communicator, T> result) {
    if (color < 0) {
      throw new IllegalArgumentException("A color must be 0 or more, not " + color);
    }
    int[] choices = new int[2 * members.size()];
    Binding data = Binding.of(Buffer.of(new int[] {color, key}), Buffer.of(choices), null);
    Run.Plan plan = plan(Other.SPLIT, data, Shape.allgather(2, Integer.BYTES, false), 0);
    return members
        .calls()
        .derive(
            plan,
            color,
            context -> {
              int[] chosen =
                  everyone()
                      .filter(rank -> choices[2 * rank] == color)
                      .boxed()
                      .sorted(Comparator.comparingInt(rank -> choices[2 * rank + 1]))
                      .mapToInt(Integer::intValue)
                      .toArray();
              return result.apply(
                  new Communicator(members.derive("split(" + color + ")", context, chosen), null));
            });
  }

  Request<Communicator> duplicate(Function<Members, Communicator> kind) {
    return members
        .calls()
        .derive(barrier(Other.DUPLICATE, 0), 0, context -> kind.apply(same("duplicate", context)));
  }

  Request<CartesianCommunicator> cartesian(Grid grid) {
    return members
        .calls()
        .derive(
            barrier(Other.CARTESIAN, grid.digest()),
            0,
            context -> new CartesianCommunicator(same("cartesian", context), grid));
  }

  /**
   * An edge that only one end lists would hang every exchange, so the ranks balance their books.
   */
  Request<GraphCommunicator> graph(int[] sources, int[] destinations) {
    long[] balance = new long[1];
    for (int source : sources) {
      members.requireRank("source", source);
      balance[0] -= Digest.of(source, members.rank());
    }
    for (int destination : destinations) {
      members.requireRank("destination", destination);
      balance[0] += Digest.of(members.rank(), destination);
    }
    Binding data = Binding.of(Buffer.of(balance), Buffer.of(balance), Reduction.SUM);
    Run.Plan plan = plan(Other.GRAPH, data, Shape.allreduce(1, Long.BYTES, true, true), 0);
    return members
        .calls()
        .derive(
            plan,
            0,
            context -> {
              if (balance[0] != 0) {
                throw new CollectiveMismatchException(
                    "graph() on %s failed: some rank lists an edge that its other end does not"
                        .formatted(members.group().name()));
              }
              return new GraphCommunicator(same("graph", context), sources, destinations);
            });
  }

  private Run.Plan barrier(Other call, int arguments) {
    return plan(call, Binding.reading(Buffer.empty()), Shape.barrier(), arguments);
  }

  private Run.Plan plan(Other call, Binding data, Shape shape, int arguments) {
    return data.plan(members, members.script(shape), call.code(), arguments, 0);
  }

  private Members same(String how, long context) {
    return members.derive(how, context, everyone().toArray());
  }

  private IntStream everyone() {
    return IntStream.range(0, members.size());
  }
}
