package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One call of any collective on one rank, with guarded buffers and a serial reference. The
 * neighbour operations expect {@link #withGraph}.
 */
final class Case<R> {
  private static final long GUARD = 0x5eed_5eed_5eed_5eedL;
  private static final int GUARDS = 2;

  /** Composes x → ax + b, with a and b in the halves of a long: associative, not commutative. */
  static final Reduction COMPOSE = Reduction.ofLongs("compose", Case::compose);

  /** What is called. In the v-forms, counts vary around {@code count} and include 0. */
  record Spec(Operation operation, int count, int root, boolean inPlace, boolean commutative) {}

  private final Communicator world;
  private final List<Mirror> mirrors = new ArrayList<>();
  private final Spec spec;
  private final int rank;
  private final int size;
  private final Reduction op;
  private long[] sendMemory;
  private long[] receiveMemory;
  private long[] original;
  private long[] expected;
  private Buffer send;
  private Buffer receive;
  final R handle;

  Case(Communicator world, CollectiveOperations<R> calls, Spec spec) {
    this.world = world;
    this.spec = spec;
    rank = world.rank();
    size = world.size();
    op = spec.commutative() ? Reduction.SUM : COMPOSE;
    handle = call(calls);
  }

  static void run(Communicator world, Spec spec) {
    Case<Request<Void>> call = new Case<>(world, world, spec);
    call.handle.join();
    call.check();
  }

  /** Each rank sends to the next twice, to itself, and to the one before. */
  static Communicator withGraph(Communicator world) {
    int size = world.size();
    int next = (world.rank() + 1) % size;
    int previous = (world.rank() + size - 1) % size;
    return world
        .graph(
            new int[] {previous, previous, world.rank(), next},
            new int[] {next, next, world.rank(), previous})
        .join();
  }

  void check() {
    mirrors.forEach(Mirror::finish);
    long[] got = Arrays.copyOfRange(receiveMemory, GUARDS, GUARDS + expected.length);
    assertThat(Arrays.mismatch(got, expected)).as("first wrong element of %s", spec).isEqualTo(-1);
    for (long[] memory : List.of(sendMemory, receiveMemory)) {
      assertThat(
              new long[] {
                memory[0], memory[1], memory[memory.length - 2], memory[memory.length - 1]
              })
          .as("guards of %s", spec)
          .containsOnly(GUARD);
    }
    if (sendMemory != receiveMemory) {
      assertThat(Arrays.mismatch(sendMemory, original)).as("input of %s", spec).isEqualTo(-1);
    }
  }

  /** All that the library was given, with the guards. */
  List<Buffer> buffers() {
    return mirrors.stream().map(Mirror::buffer).toList();
  }

  /** Puts the input back, so that a plan can run again. */
  void reset() {
    Arrays.fill(receiveMemory, GUARD);
    System.arraycopy(original, 0, sendMemory, 0, original.length);
  }

  private R call(CollectiveOperations<R> calls) {
    int count = spec.count();
    int root = spec.root();
    boolean isRoot = rank == root;
    long[] mine = data(rank, 0, count);
    IntUnaryOperator equal = _ -> count;
    IntUnaryOperator varied = block -> varied(block, 0);
    return switch (spec.operation()) {
      case BARRIER -> {
        buffers(new long[0], new long[0], false);
        yield calls.barrier();
      }
      case BROADCAST -> {
        buffers(mine, data(root, 0, count), true);
        yield calls.broadcast(send, root);
      }
      case ALLREDUCE -> {
        buffers(mine, fold(size, 0, count), spec.inPlace());
        yield calls.allreduce(send, receive, op);
      }
      case REDUCE -> {
        buffers(
            mine,
            isRoot ? fold(size, 0, count) : spec.inPlace() ? mine : new long[0],
            spec.inPlace());
        yield calls.reduce(send, receive, op, root);
      }
      case SCAN -> {
        buffers(mine, fold(rank + 1, 0, count), spec.inPlace());
        yield calls.scan(send, receive, op);
      }
      case EXCLUSIVE_SCAN -> {
        long[] untouched = spec.inPlace() ? mine : guards(count);
        buffers(mine, rank == 0 ? untouched : fold(rank, 0, count), spec.inPlace());
        yield calls.exclusiveScan(send, receive, op);
      }
      case REDUCE_SCATTER_BLOCK -> {
        reduceScattering(equal);
        yield calls.reduceScatterBlock(send, receive, op);
      }
      case REDUCE_SCATTER -> {
        reduceScattering(varied);
        yield calls.reduceScatter(send, receive, counts(size, varied), op);
      }
      case GATHER -> {
        gathering(equal, isRoot);
        yield calls.gather(send, receive, root);
      }
      case GATHERV -> {
        gathering(varied, isRoot);
        yield calls.gatherv(send, receive, rootCounts(varied), root);
      }
      case ALLGATHER -> {
        gathering(equal, true);
        yield calls.allgather(send, receive);
      }
      case ALLGATHERV -> {
        gathering(varied, true);
        yield calls.allgatherv(send, receive, counts(size, varied));
      }
      case SCATTER -> {
        scattering(equal);
        yield calls.scatter(send, receive, root);
      }
      case SCATTERV -> {
        scattering(varied);
        yield calls.scatterv(send, rootCounts(varied), receive, root);
      }
      case ALLTOALL -> {
        exchanging(equal, equal, spec.inPlace());
        yield calls.alltoall(send, receive);
      }
      case ALLTOALLV, ALLTOALLW -> alltoallv(calls);
      default -> neighbourly(calls);
    };
  }

  private R alltoallv(CollectiveOperations<R> calls) {
    boolean inPlace = spec.inPlace() && spec.operation() == Operation.ALLTOALLV;
    IntUnaryOperator out = peer -> inPlace ? varied(rank + peer, 0) : varied(rank, peer);
    IntUnaryOperator in = peer -> inPlace ? varied(rank + peer, 0) : varied(peer, rank);
    exchanging(out, in, inPlace);
    return spec.operation() == Operation.ALLTOALLV
        ? calls.alltoallv(send, counts(size, out), receive, counts(size, in))
        : calls.alltoallw(blocks(send, counts(size, out)), blocks(receive, counts(size, in)));
  }

  private R neighbourly(CollectiveOperations<R> calls) {
    int previous = (rank + size - 1) % size;
    int[] sources = {previous, previous, rank, (rank + 1) % size};
    Operation operation = spec.operation();
    boolean gathers = operation.key().contains("allgather");
    boolean equal =
        operation == Operation.NEIGHBOUR_ALLGATHER || operation == Operation.NEIGHBOUR_ALLTOALL;
    IntUnaryOperator out = edge -> equal ? spec.count() : varied(rank, gathers ? 0 : edge);
    IntUnaryOperator in = edge -> equal ? spec.count() : varied(sources[edge], gathers ? 0 : edge);
    buffers(
        join(gathers ? 1 : 4, edge -> data(rank, edge, out.applyAsInt(edge))),
        join(4, edge -> data(sources[edge], gathers ? 0 : edge, in.applyAsInt(edge))),
        false);
    return switch (operation) {
      case NEIGHBOUR_ALLGATHER -> calls.neighbourAllgather(send, receive);
      case NEIGHBOUR_ALLGATHERV -> calls.neighbourAllgatherv(send, receive, counts(4, in));
      case NEIGHBOUR_ALLTOALL -> calls.neighbourAlltoall(send, receive);
      case NEIGHBOUR_ALLTOALLV ->
          calls.neighbourAlltoallv(send, counts(4, out), receive, counts(4, in));
      case NEIGHBOUR_ALLTOALLW ->
          calls.neighbourAlltoallw(blocks(send, counts(4, out)), blocks(receive, counts(4, in)));
      default -> throw new AssertionError(operation);
    };
  }

  private void reduceScattering(IntUnaryOperator counts) {
    buffers(
        join(size, block -> data(rank, block, counts.applyAsInt(block))),
        fold(size, rank, counts.applyAsInt(rank)),
        spec.inPlace());
  }

  private void gathering(IntUnaryOperator counts, boolean receives) {
    long[] all = join(size, block -> data(block, 0, counts.applyAsInt(block)));
    if (spec.inPlace()) {
      long[] start = onlyOwnBlock(counts, data(rank, 0, counts.applyAsInt(rank)));
      buffers(start, receives ? all : start, true);
    } else {
      buffers(data(rank, 0, counts.applyAsInt(rank)), receives ? all : new long[0], false);
    }
  }

  private void scattering(IntUnaryOperator counts) {
    boolean isRoot = rank == spec.root();
    long[] all = join(size, block -> data(spec.root(), block, counts.applyAsInt(block)));
    long[] own = data(spec.root(), rank, counts.applyAsInt(rank));
    if (spec.inPlace()) {
      buffers(isRoot ? all : guards(all.length), isRoot ? all : onlyOwnBlock(counts, own), true);
    } else {
      buffers(isRoot ? all : new long[0], own, false);
    }
  }

  private void exchanging(IntUnaryOperator out, IntUnaryOperator in, boolean inPlace) {
    buffers(
        join(size, peer -> data(rank, peer, out.applyAsInt(peer))),
        join(size, peer -> data(peer, rank, in.applyAsInt(peer))),
        inPlace);
  }

  private void buffers(long[] input, long[] result, boolean inPlace) {
    expected = result;
    sendMemory = guards(input.length + 2 * GUARDS);
    System.arraycopy(input, 0, sendMemory, GUARDS, input.length);
    original = sendMemory.clone();
    send = mirrored(sendMemory).slice(GUARDS, input.length);
    receiveMemory = inPlace ? sendMemory : guards(result.length + 2 * GUARDS);
    receive = inPlace ? send : mirrored(receiveMemory).slice(GUARDS, result.length);
  }

  private Buffer mirrored(long[] memory) {
    mirrors.add(Mirror.of(world, Buffer.of(memory)));
    return mirrors.getLast().buffer();
  }

  private long[] onlyOwnBlock(IntUnaryOperator counts, long[] own) {
    return join(size, block -> block == rank ? own : guards(counts.applyAsInt(block)));
  }

  private long[] rootCounts(IntUnaryOperator counts) {
    return rank == spec.root() || spec.inPlace() ? counts(size, counts) : new long[0];
  }

  private int varied(int a, int b) {
    return (a + 2 * b) % 3 == 1 ? 0 : spec.count() + (spec.count() > 0 ? (a + b) % 2 : 0);
  }

  private long[] fold(int ranks, int block, int count) {
    long[] result = data(0, block, count);
    for (int from = 1; from < ranks; from++) {
      long[] next = data(from, block, count);
      for (int i = 0; i < count; i++) {
        result[i] = spec.commutative() ? result[i] + next[i] : compose(result[i], next[i]);
      }
    }
    return result;
  }

  private static long compose(long first, long then) {
    int a = (int) (first >> 32) * (int) (then >> 32);
    int b = (int) first * (int) (then >> 32) + (int) then;
    return (long) a << 32 | Integer.toUnsignedLong(b);
  }

  private static long[] data(int rank, int block, int count) {
    long seed = Digest.of(rank, block);
    return filled(count, i -> (seed + i * 0x9e3779b97f4a7c15L) | 1L << 32);
  }

  private static long[] guards(int count) {
    return filled(count, _ -> GUARD);
  }

  private static long[] filled(int count, IntToLongFunction value) {
    long[] array = new long[count];
    Arrays.setAll(array, value);
    return array;
  }

  private static long[] counts(int blocks, IntUnaryOperator count) {
    return filled(blocks, count::applyAsInt);
  }

  private static long[] join(int blocks, IntFunction<long[]> block) {
    List<long[]> parts = IntStream.range(0, blocks).mapToObj(block).toList();
    long[] whole = new long[parts.stream().mapToInt(part -> part.length).sum()];
    int at = 0;
    for (long[] part : parts) {
      System.arraycopy(part, 0, whole, at, part.length);
      at += part.length;
    }
    return whole;
  }

  private static List<Buffer> blocks(Buffer whole, long[] counts) {
    return IntStream.range(0, counts.length)
        .mapToObj(i -> whole.slice(LongStream.of(counts).limit(i).sum(), counts[i]))
        .toList();
  }
}
