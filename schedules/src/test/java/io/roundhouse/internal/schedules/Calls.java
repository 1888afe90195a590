package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to call an operation, each as every rank's shape. */
record Calls(int size, long count) {
  static final int UNIT_BYTES = 8;

  private static final List<IntPredicate> IN_PLACE =
      List.of(rank -> rank % 3 == 0, _ -> false, _ -> true);

  private interface Rooted {
    Shape shape(int rank, int root, boolean inPlace);
  }

  private interface Reducing {
    Shape shape(boolean inPlace, boolean commutative);
  }

  private interface Neighbourly {
    Shape shape(Neighbourhood neighbours, int rank);
  }

  /** Lazily, since a thousand ranks have too many to hold. */
  Stream<List<Shape>> of(Operation operation) {
    return switch (operation) {
      case BARRIER -> Stream.of(call(_ -> Shape.barrier()));
      case BROADCAST -> roots().map(root -> call(_ -> Shape.broadcast(root, count, UNIT_BYTES)));
      case ALLREDUCE -> reducing((p, c) -> Shape.allreduce(count, UNIT_BYTES, p, c));
      case REDUCE ->
          rooted(
              (_, root, p) -> Shape.reduce(root, count, UNIT_BYTES, p, true),
              (_, root, p) -> Shape.reduce(root, count, UNIT_BYTES, p, false));
      case GATHER -> rooted((_, root, p) -> Shape.gather(root, count, UNIT_BYTES, p));
      case GATHERV ->
          rooted(
              (rank, root, p) ->
                  Shape.gatherv(root, skewed(rank), atRoot(rank, root), UNIT_BYTES, p));
      case SCATTER -> rooted((_, root, p) -> Shape.scatter(root, count, UNIT_BYTES, p));
      case SCATTERV ->
          rooted(
              (rank, root, p) ->
                  Shape.scatterv(root, skewed(rank), atRoot(rank, root), UNIT_BYTES, p));
      case ALLGATHER -> placed(p -> Shape.allgather(count, UNIT_BYTES, p));
      case ALLGATHERV -> skews().flatMap(s -> placed(p -> Shape.allgatherv(s, UNIT_BYTES, p)));
      case ALLTOALL ->
          Stream.of(false, true).map(p -> call(_ -> Shape.alltoall(count, UNIT_BYTES, p)));
      case ALLTOALLV ->
          Stream.of(false, true)
              .map(
                  p ->
                      call(
                          rank ->
                              p
                                  ? swapping(rank)
                                  : Shape.alltoallv(to(rank), from(rank), UNIT_BYTES, false)));
      case ALLTOALLW -> Stream.of(call(rank -> Shape.alltoallw(to(rank), from(rank))));
      case REDUCE_SCATTER ->
          skews().flatMap(s -> reducing((p, c) -> Shape.reduceScatter(s, UNIT_BYTES, p, c)));
      case REDUCE_SCATTER_BLOCK ->
          reducing((p, c) -> Shape.reduceScatterBlock(count, UNIT_BYTES, p, c));
      case SCAN -> placed(p -> Shape.scan(count, UNIT_BYTES, p, false));
      case EXCLUSIVE_SCAN -> placed(p -> Shape.exclusiveScan(count, UNIT_BYTES, p, false));
      case NEIGHBOUR_ALLGATHER ->
          neighbourly((n, _) -> Shape.neighbourAllgather(n, count, UNIT_BYTES));
      case NEIGHBOUR_ALLGATHERV ->
          neighbourly(
              (n, rank) ->
                  Shape.neighbourAllgatherv(
                      n, skewed(rank), counts(n.sources(), this::skewed), UNIT_BYTES));
      case NEIGHBOUR_ALLTOALL ->
          neighbourly((n, _) -> Shape.neighbourAlltoall(n, count, UNIT_BYTES));
      case NEIGHBOUR_ALLTOALLV ->
          neighbourly(
              (n, rank) -> Shape.neighbourAlltoallv(n, to(rank, n), from(rank, n), UNIT_BYTES));
      case NEIGHBOUR_ALLTOALLW ->
          neighbourly((n, rank) -> Shape.neighbourAlltoallw(n, to(rank, n), from(rank, n)));
    };
  }

  private List<Shape> call(IntFunction<Shape> shape) {
    return IntStream.range(0, size).mapToObj(shape).toList();
  }

  /** Every root, starting with one that is neither first nor last. */
  private Stream<Integer> roots() {
    return IntStream.range(0, size).mapToObj(index -> (index + size / 3) % size);
  }

  private Stream<List<Shape>> rooted(Rooted way) {
    return rooted(way, way);
  }

  /** Each root calls in two ways, and in place in one of them. */
  private Stream<List<Shape>> rooted(Rooted first, Rooted second) {
    return roots()
        .flatMap(
            root -> {
              boolean firstInPlace = (root / 2 + count) % 2 == 0;
              return Stream.of(
                  call(rank -> first.shape(rank, root, rank == root && firstInPlace)),
                  call(rank -> second.shape(rank, root, rank == root && !firstInPlace)));
            });
  }

  private Stream<List<Shape>> placed(Function<Boolean, Shape> way) {
    return IN_PLACE.stream().map(inPlace -> call(rank -> way.apply(inPlace.test(rank))));
  }

  private Stream<List<Shape>> reducing(Reducing way) {
    return IN_PLACE.stream()
        .flatMap(
            inPlace ->
                Stream.of(false, true).map(c -> call(rank -> way.shape(inPlace.test(rank), c))));
  }

  /** An open line, a periodic grid with a dimension of size 1, and a graph with double edges. */
  private Stream<List<Shape>> neighbourly(Neighbourly way) {
    int none = Neighbourhood.NONE;
    return Stream.<IntFunction<Neighbourhood>>of(
            rank ->
                Neighbourhood.opposing(
                    new int[] {rank > 0 ? rank - 1 : none, rank + 1 < size ? rank + 1 : none}),
            rank -> Neighbourhood.opposing(around(rank, -1, 1, 0, 0)),
            rank -> Neighbourhood.graph(around(rank, -3, -1, 0, -1), around(rank, 1, 1, 3, 0)))
        .map(topology -> call(rank -> way.shape(topology.apply(rank), rank)));
  }

  private int[] around(int rank, int... distances) {
    return Arrays.stream(distances).map(distance -> Math.floorMod(rank + distance, size)).toArray();
  }

  /** Uneven blocks, and one block that has nearly everything. */
  private Stream<Counts> skews() {
    return Stream.of(
        counts(this::skewed), counts(rank -> rank == size / 2 ? count : rank == 0 ? 1 : 0));
  }

  private long skewed(int index) {
    return switch (Math.floorMod(index, 5)) {
      case 0 -> count / 3;
      case 1 -> count;
      case 2 -> 0;
      case 3 -> Math.min(count, 1);
      default -> count / 2;
    };
  }

  /** Every seventh rank exchanges nothing with anyone. */
  private long between(int sender, int receiver) {
    return sender % 7 == 3 || receiver % 7 == 3 ? 0 : skewed(sender + 3 * receiver);
  }

  private Shape swapping(int rank) {
    Counts counts = counts(peer -> between(Math.max(rank, peer), Math.min(rank, peer)));
    return Shape.alltoallv(counts, counts, UNIT_BYTES, true);
  }

  private Counts atRoot(int rank, int root) {
    return rank == root ? counts(this::skewed) : Counts.of();
  }

  private Counts to(int rank) {
    return counts(peer -> between(rank, peer));
  }

  private Counts from(int rank) {
    return counts(peer -> between(peer, rank));
  }

  private Counts to(int rank, Neighbourhood neighbours) {
    return counts(neighbours.destinations(), peer -> between(rank, peer));
  }

  private Counts from(int rank, Neighbourhood neighbours) {
    return counts(neighbours.sources(), peer -> between(peer, rank));
  }

  private Counts counts(IntToLongFunction ofRank) {
    return Counts.of(IntStream.range(0, size).mapToLong(ofRank).toArray());
  }

  private static Counts counts(List<Integer> peers, IntToLongFunction ofPeer) {
    return Counts.of(peers.stream().mapToLong(ofPeer::applyAsLong).toArray());
  }
}
