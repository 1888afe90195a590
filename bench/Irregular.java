import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;

// What an allocating receive and a two-dimensional array cost, beside their plain forms. Run it on
// two ranks. The ways take turns in short batches, and it prints medians of the later half.
static final int BYTES = 4 << 20;
static final int WINDOW = 16;
static final int ROUNDS = 120;

byte[] kept;

void main() {
  try (Roundhouse job = Roundhouse.start()) {
    Communicator world = job.world();
    byte[][] arrays = new byte[WINDOW][BYTES];
    SequencedMap<String, Runnable> streams = new LinkedHashMap<>();
    streams.put("posted receive", () -> stream(world, arrays, i -> world.receive(Buffer.of(arrays[i]), 0, 0)));
    streams.put("allocating receive", () -> stream(world, arrays, _ -> world.receive(0, 0)));
    streams.put("new arrays alone", () -> IntStream.range(0, world.rank() * WINDOW).forEach(_ -> kept = new byte[BYTES]));
    compare(world, streams, 1, WINDOW);

    double[] flat = new double[1024 * 512];
    double[][] matrix = new double[1024][512];
    Buffer view = Buffer.of(matrix);
    SequencedMap<String, Runnable> sums = new LinkedHashMap<>();
    sums.put("allreduce of a flat array", () -> world.allreduce(Buffer.of(flat), Reduction.SUM).join());
    sums.put("of a double[1024][512]", () -> world.allreduce(Buffer.of(matrix), Reduction.SUM).join());
    sums.put("of its kept Buffer", () -> world.allreduce(view, Reduction.SUM).join());
    compare(world, sums, 20, 1);
  }
}

void stream(Communicator world, byte[][] arrays, IntFunction<Request<?>> receive) {
  IntFunction<Request<?>> send = i -> world.send(Buffer.of(arrays[i]), 1, 0);
  Request.all(IntStream.range(0, WINDOW).mapToObj(world.rank() == 0 ? send : receive).toList()).join();
}

void compare(Communicator world, SequencedMap<String, Runnable> ways, int repeats, int operations) {
  Map<String, List<Double>> micros = new HashMap<>();
  for (int round = 0; round < ROUNDS; round++) {
    ways.forEach((name, way) -> {
      world.barrier().join();
      long start = System.nanoTime();
      IntStream.range(0, repeats).forEach(_ -> way.run());
      double time = world.allreduce((System.nanoTime() - start) / 1e3, Reduction.MAX).join();
      micros.computeIfAbsent(name, _ -> new ArrayList<>()).add(time / repeats / operations);
    });
  }
  ToDoubleFunction<String> median = name -> micros.get(name).stream().skip(ROUNDS / 2).sorted().toList().get(ROUNDS / 4);
  for (String name : world.rank() == 0 ? ways.keySet() : Set.<String>of()) {
    double time = median.applyAsDouble(name);
    IO.println("%-28s %7.0f us  %.2f times the first".formatted(name, time, time / median.applyAsDouble(ways.firstEntry().getKey())));
  }
}
