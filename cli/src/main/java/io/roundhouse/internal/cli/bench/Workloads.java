package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.internal.schedules.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Sets up each collective on blocks of {@code count} doubles, with rank 0 as the root. The v- and
 * w-forms get equal blocks, and the neighbours are those in a ring.
 */
record Workloads(Communicator world, int count) {
  private static final Reduction SUM = Reduction.SUM;
  private static final int NEIGHBOURS = 2;

  private interface Call extends BiFunction<Buffer, Buffer, Request<?>> {}

  Collective of(Operation operation) {
    int rank = world.rank();
    int all = world.size();
    boolean root = rank == 0;
    long[] counts = counts(all);
    IntToDoubleFunction gathered = i -> value(i / count, i % count);
    IntToDoubleFunction scattered = i -> value(0, rank * count + i);
    IntToDoubleFunction transposed = i -> value(i / count, rank * count + i % count);
    IntToDoubleFunction ownSums = i -> sum(all, rank * count + i);
    return switch (operation) {
      case BARRIER -> with(0, 0, _ -> 0, (_, _) -> world.barrier());
      case BROADCAST ->
          with(1, root ? 0 : 1, i -> value(0, i), (in, out) -> world.broadcast(root ? in : out, 0));
      case REDUCE ->
          with(1, root ? 1 : 0, i -> sum(all, i), (in, out) -> world.reduce(in, out, SUM, 0));
      case ALLREDUCE -> with(1, 1, i -> sum(all, i), (in, out) -> world.allreduce(in, out, SUM));
      case GATHER -> with(1, root ? all : 0, gathered, (in, out) -> world.gather(in, out, 0));
      case GATHERV ->
          with(1, root ? all : 0, gathered, (in, out) -> world.gatherv(in, out, counts, 0));
      case SCATTER -> with(root ? all : 0, 1, scattered, (in, out) -> world.scatter(in, out, 0));
      case SCATTERV ->
          with(root ? all : 0, 1, scattered, (in, out) -> world.scatterv(in, counts, out, 0));
      case ALLGATHER -> with(1, all, gathered, world::allgather);
      case ALLGATHERV -> with(1, all, gathered, (in, out) -> world.allgatherv(in, out, counts));
      case ALLTOALL -> with(all, all, transposed, world::alltoall);
      case ALLTOALLV ->
          with(all, all, transposed, (in, out) -> world.alltoallv(in, counts, out, counts));
      case ALLTOALLW -> withBlocks(all, transposed, world::alltoallw);
      case REDUCE_SCATTER ->
          with(all, 1, ownSums, (in, out) -> world.reduceScatter(in, out, counts, SUM));
      case REDUCE_SCATTER_BLOCK ->
          with(all, 1, ownSums, (in, out) -> world.reduceScatterBlock(in, out, SUM));
      case SCAN -> with(1, 1, i -> sum(rank + 1, i), (in, out) -> world.scan(in, out, SUM));
      case EXCLUSIVE_SCAN ->
          with(1, 1, i -> sum(rank, i), (in, out) -> world.exclusiveScan(in, out, SUM));
      default -> betweenNeighbours(operation);
    };
  }

  private Collective betweenNeighbours(Operation operation) {
    var ring = world.cartesian(new int[1], new boolean[] {true}).join();
    int[] sources = {ring.neighbour(0, -1), ring.neighbour(0, 1)};
    int two = NEIGHBOURS;
    long[] counts = counts(two);
    IntToDoubleFunction gathered = i -> value(sources[i / count], i % count);
    IntToDoubleFunction swapped = i -> value(sources[i / count], (i + count) % (two * count));
    return switch (operation) {
      case NEIGHBOUR_ALLGATHER -> with(1, two, gathered, ring::neighbourAllgather);
      case NEIGHBOUR_ALLGATHERV ->
          with(1, two, gathered, (in, out) -> ring.neighbourAllgatherv(in, out, counts));
      case NEIGHBOUR_ALLTOALL -> with(two, two, swapped, ring::neighbourAlltoall);
      case NEIGHBOUR_ALLTOALLV ->
          with(two, two, swapped, (in, out) -> ring.neighbourAlltoallv(in, counts, out, counts));
      case NEIGHBOUR_ALLTOALLW -> withBlocks(two, swapped, ring::neighbourAlltoallw);
      default -> throw new AssertionError(operation);
    };
  }

  private Collective with(int blocksIn, int blocksOut, IntToDoubleFunction expected, Call call) {
    double[] result = array(blocksOut);
    Buffer in = input(blocksIn);
    Buffer out = Buffer.of(result);
    return new Collective(() -> call.apply(in, out), result, expected);
  }

  private Collective withBlocks(
      int blocks,
      IntToDoubleFunction expected,
      BiFunction<List<Buffer>, List<Buffer>, Request<?>> call) {
    double[] result = array(blocks);
    List<Buffer> in = blocks(input(blocks), blocks);
    List<Buffer> out = blocks(Buffer.of(result), blocks);
    return new Collective(() -> call.apply(in, out), result, expected);
  }

  private Buffer input(int blocks) {
    double[] input = array(blocks);
    Arrays.setAll(input, i -> value(world.rank(), i));
    return Buffer.of(input);
  }

  private double[] array(int blocks) {
    if ((long) blocks * count > Integer.MAX_VALUE) {
      throw new OutOfMemoryError(blocks + " blocks of " + count + " doubles do not fit an array");
    }
    return new double[blocks * count];
  }

  private long[] counts(int blocks) {
    long[] counts = new long[blocks];
    Arrays.fill(counts, count);
    return counts;
  }

  private List<Buffer> blocks(Buffer whole, int blocks) {
    return IntStream.range(0, blocks).mapToObj(i -> whole.slice((long) i * count, count)).toList();
  }

  /** Whole numbers, so that a sum is exact in any order. */
  private static double value(int rank, int index) {
    return 1.0 + rank + index;
  }

  private static double sum(int ranks, int index) {
    return ranks * value(0, index) + ranks * (ranks - 1.0) / 2;
  }
}
