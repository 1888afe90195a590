import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.roundhouse.*;
import io.roundhouse.toolkit.*;

// A rank of bench/toolkit. It sleeps on the pipe FOLDER/RANK until a line "test size" comes, and rank 0
// then writes the seconds of one call to the pipe FOLDER/answers. Keep rank.c the same.
static final long TURN_NANOS = 100_000_000;

/** Only the call is timed. */
record Test(Runnable prepare, Runnable call) {}

final Map<Integer, double[]> grids = new HashMap<>();
Communicator world;
Path folder;

void main(String[] arguments) throws IOException {
  folder = Path.of(arguments[0]);
  Map<String, Test> tests = new HashMap<>();
  Roundhouse job = Roundhouse.start();
  world = job.world();
  try (BufferedReader lines = Files.newBufferedReader(folder.resolve("" + world.rank()));
      PrintStream answers = new PrintStream(new FileOutputStream(folder + "/answers"))) {
    for (String line; (line = lines.readLine()) != null; ) {
      String[] words = line.split(" ");
      int size = Integer.parseInt(words[1]);
      double answer =
          words[0].equals("error") ? error(size) : seconds(tests.computeIfAbsent(line, _ -> test(words[0], size)));
      if (world.rank() == 0) {
        answers.println(answer);
      }
    }
  }
  job.close();
}

double seconds(Test test) {
  long end = System.nanoTime() + TURN_NANOS;
  long spent = 0;
  int calls = 0;
  while (true) {
    test.prepare.run();
    if (world.allreduce(calls > 0 && System.nanoTime() > end ? 1 : 0, Reduction.MAX).join() == 1) {
      return world.allreduce(spent / 1e9 / calls, Reduction.MAX).join();
    }
    // A rank that has waited long for the other may have slept.
    world.barrier().join();
    long start = System.nanoTime();
    test.call.run();
    spent += System.nanoTime() - start;
    calls++;
  }
}

Test test(String name, int size) {
  Domain.Builder cube = Domain.shape(size, size, size);
  return switch (name) {
    case "exchange", "halo-plan", "open-exchange" -> {
      boolean wraps = !name.startsWith("open");
      Domain domain = cube.periodic(wraps, wraps, wraps).ghosts(1).divide(world).join();
      HaloPlan plan = domain.grid().halo(domain.extent(), 1, HaloPlan.Stencil.STAR);
      double[] cells = grids.computeIfAbsent(size, _ -> new double[domain.length()]);
      yield new Test(
          () -> rewrite(cells),
          name.equals("halo-plan")
              ? () -> plan.exchange(Buffer.of(cells)).join()
              : () -> domain.exchange(Buffer.of(cells), HaloPlan.Stencil.STAR).join());
    }
    case "redistribute" -> {
      Domain byZ = cube.undivided(1).undivided(2).divide(world).join();
      Domain byY = cube.undivided(0).undivided(2).divide(world).join();
      double[] cells = new double[byZ.length()];
      double[] into = new double[byY.length()];
      yield new Test(() -> rewrite(cells), () -> byZ.redistribute(Buffer.of(cells), byY, Buffer.of(into)).join());
    }
    case "allreduce" -> {
      float[] values = new float[size / Float.BYTES];
      Buffer narrow = Buffer.of(values).sentAs(ElementType.BFLOAT16);
      yield new Test(() -> Arrays.fill(values, 1.1f), () -> world.allreduce(narrow, Reduction.SUM).join());
    }
    case "write", "read" -> {
      Domain domain = cube.ghosts(1).divide(world).join();
      Buffer cells = Buffer.of(new Random(1).doubles(domain.length()).toArray());
      if (name.equals("write")) {
        yield new Test(this::deleteFile, () -> domain.write(folder.resolve("file"), cells).join());
      }
      domain.write(folder.resolve("saved"), cells).join();
      yield new Test(() -> {}, () -> domain.read(folder.resolve("saved"), cells).join());
    }
    case "plain-write", "unsynced-write" -> {
      byte[] bytes = new byte[world.rank() == 0 ? size * size * size * Double.BYTES : 0];
      new Random(1).nextBytes(bytes);
      yield new Test(this::deleteFile, () -> writePlainly(bytes, name.equals("plain-write")));
    }
    default -> throw new IllegalArgumentException("no such test: " + name);
  };
}

/** Changes every cache line, as a solver's step would. */
void rewrite(double[] cells) {
  for (int i = 0; i < cells.length; i += 8) {
    cells[i]++;
  }
}

void writePlainly(byte[] bytes, boolean syncs) {
  if (world.rank() == 0) {
    try (FileChannel file = FileChannel.open(folder.resolve("file"), CREATE_NEW, WRITE)) {
      for (int done = 0; done < bytes.length; ) {
        done += file.write(ByteBuffer.wrap(bytes, done, Math.min(1 << 20, bytes.length - done)));
      }
      if (syncs) {
        file.force(false);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

void deleteFile() {
  if (world.rank() == 0) {
    folder.resolve("file").toFile().delete();
  }
}

/** The norm of the error over that of the sum, for normally distributed values. */
double error(int bytes) {
  double[] exact = DoubleStream.generate(new Random(world.rank())::nextGaussian).limit(bytes / Float.BYTES).toArray();
  float[] values = new float[exact.length];
  IntStream.range(0, exact.length).forEach(i -> exact[i] = values[i] = (float) exact[i]);
  world.allreduce(Buffer.of(exact), Reduction.SUM).join();
  world.allreduce(Buffer.of(values).sentAs(ElementType.BFLOAT16), Reduction.SUM).join();
  double wrong = IntStream.range(0, exact.length).mapToDouble(i -> Math.pow(values[i] - exact[i], 2)).sum();
  return Math.sqrt(wrong / Arrays.stream(exact).map(sum -> sum * sum).sum());
}
