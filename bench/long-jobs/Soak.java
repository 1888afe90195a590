import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;

// Mixed operations on communicators that are made and closed, for the given number of minutes.
// Thirty times, it prints the largest resident memory and live heap of any rank.
void main(String[] arguments) throws IOException {
  long nanos = (long) (Double.parseDouble(arguments[0]) * 60e9);
  try (Roundhouse job = Roundhouse.start()) {
    Communicator world = job.world();
    Random random = new Random(1);
    long start = System.nanoTime();
    long cycles = 0;
    for (int mark = 1; mark <= 30; mark++) {
      do {
        cycle(world, random);
        cycles++;
      } while (world.allreduce(System.nanoTime() - start, Reduction.MAX).join() < nanos / 30 * mark);
      long resident = world.allreduce(residentKib(), Reduction.MAX).join();
      System.gc();
      long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      long heap = world.allreduce(used >> 10, Reduction.MAX).join();
      if (world.rank() == 0) {
        IO.println("%.1f min, %d communicators: %d KiB resident, %d KiB of live heap"
            .formatted(nanos / 30 * mark / 60e9, cycles, resident, heap));
      }
    }
  }
}

void cycle(Communicator world, Random random) {
  try (Communicator team = (random.nextBoolean() ? world.duplicate() : world.split(0, -world.rank())).join()) {
    int next = (team.rank() + 1) % team.size();
    int count = team.size() << random.nextInt(15);
    List<Request<?>> requests = new ArrayList<>();
    for (int left = random.nextInt(24); left >= 0; left--) {
      Buffer data = Buffer.of(new double[count]);
      requests.add(switch (random.nextInt(5)) {
        case 0 -> team.allreduce(data, Reduction.SUM);
        case 1 -> team.alltoall(data, data);
        case 2 -> team.persistent().broadcast(data, 0).start();
        case 3 -> team.scan(data, data, Reduction.MAX).thenRun(() -> {});
        default -> Request.all(List.of(
            team.receive(Buffer.of(new double[count]), Communicator.ANY_SOURCE, left), team.send(data, next, left)));
      });
    }
    Request.all(requests).join();
    team.receive(Buffer.empty(), next, 100).cancel();
    team.send(Buffer.of(new double[count]), next, 101); // Nobody receives it.
    team.agree(1).join();
    if (random.nextBoolean()) {
      team.revoke();
      team.shrink().join().close();
    }
  }
}

long residentKib() throws IOException {
  String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
      .filter(it -> it.startsWith("VmRSS")).findAny().orElseThrow();
  return Long.parseLong(line.replaceAll("\\D", ""));
}
