package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.schedules.Digest;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One operation on strings of many lengths, with what it must yield on this rank. */
record ObjectCase(String name, Request<?> request, Object expected) {
  /** All ranks draw the same numbers. A message takes the tag. */
  static ObjectCase start(Communicator on, SplittableRandom shared, int longest, int tag) {
    ObjectCommunicator<String> strings = on.objects(Codec.STRING);
    int rank = on.rank();
    int size = on.size();
    int root = shared.nextInt(size);
    long seed = shared.nextLong();
    BiFunction<Integer, Integer, String> text =
        (from, to) -> {
          SplittableRandom own = new SplittableRandom(Digest.of(seed, from, to));
          int length = own.nextInt(1 + own.nextInt(1 + longest));
          return own.nextInt(8) == 0
              ? ""
              : from + "é" + to + Character.toString('a' + own.nextInt(26)).repeat(length);
        };
    List<String> mineForEach = each(size, to -> text.apply(rank, to));
    List<String> ofEach = each(size, from -> text.apply(from, 0));
    String mine = text.apply(rank, 0);
    BiPredicate<Integer, Integer> talks =
        (from, to) -> Math.floorMod(Digest.of(seed, to, from, 1), 3) == 0;
    return switch (shared.nextInt(8)) {
      case 0 ->
          new ObjectCase(
              "broadcast", strings.broadcast(rank == root ? mine : null, root), ofEach.get(root));
      case 1 ->
          new ObjectCase("gather", strings.gather(mine, root), rank == root ? ofEach : List.of());
      case 2 ->
          new ObjectCase(
              "scatter",
              strings.scatter(rank == root ? mineForEach : List.of(), root),
              text.apply(root, rank));
      case 3 -> new ObjectCase("allgather", strings.allgather(mine), ofEach);
      case 4 ->
          new ObjectCase(
              "alltoall",
              strings.alltoall(mineForEach),
              each(size, from -> text.apply(from, rank)));
      case 5 ->
          new ObjectCase(
              "allreduce",
              strings.allreduce(mine, (a, b) -> "(" + a + b + ")"),
              ofEach.stream().reduce((a, b) -> "(" + a + b + ")").orElseThrow());
      case 6 ->
          new ObjectCase(
              "exchange",
              strings.exchange(some(size, to -> talks.test(rank, to), to -> text.apply(rank, to))),
              some(size, from -> talks.test(from, rank), from -> text.apply(from, rank)));
      default -> {
        int from = (rank + size - root) % size;
        Request<Received<String>> arrival = strings.receive(from, tag);
        Request<Void> both =
            Request.all(List.of(strings.send(mine, (rank + root) % size, tag), arrival));
        yield new ObjectCase(
            "message", both.thenCompose(_ -> arrival), new Received<>(ofEach.get(from), from, tag));
      }
    };
  }

  void check() {
    assertThat(request.join()).as("objects." + name).isEqualTo(expected);
  }

  private static List<String> each(int size, IntFunction<String> text) {
    return IntStream.range(0, size).mapToObj(text).toList();
  }

  private static Map<Integer, String> some(int size, IntPredicate which, IntFunction<String> text) {
    return IntStream.range(0, size)
        .filter(which)
        .boxed()
        .collect(Collectors.toMap(rank -> rank, text::apply));
  }
}
