import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;

// The time to post and then cancel the given number of receives, and ten times as many, in turn.
// Sweeps see the receives wait. Each time starts from a collected heap. It prints medians of five.
void main(String[] arguments) throws InterruptedException {
  int few = Integer.parseInt(arguments[0]);
  try (Roundhouse job = Roundhouse.start()) {
    long[][][] nanos = new long[2][2][5];
    for (int run = -1; run < 5; run++) {
      for (int size = 0; size < 2; size++) {
        Request<?>[] receives = new Request<?>[size == 0 ? few : 10 * few];
        System.gc();
        long start = System.nanoTime();
        Arrays.setAll(receives, tag -> job.world().receive(Buffer.empty(), Communicator.ANY_SOURCE, tag));
        nanos[0][size][Math.max(0, run)] = System.nanoTime() - start;
        Thread.sleep(1100);
        System.gc();
        start = System.nanoTime();
        Arrays.stream(receives).forEach(Request::cancel);
        receives[receives.length - 1].handle((_, _) -> 0).join();
        nanos[1][size][Math.max(0, run)] = System.nanoTime() - start;
      }
    }
    for (int kind = 0; kind < 2; kind++) {
      double[] millis = Arrays.stream(nanos[kind]).mapToDouble(it -> LongStream.of(it).sorted().toArray()[2] / 1e6).toArray();
      IO.println("%s: %.1f ms for %d, %.1f ms for %d, a ratio of %.1f"
          .formatted(kind == 0 ? "receives" : "cancels", millis[0], few, millis[1], 10 * few, millis[1] / millis[0]));
    }
  }
}
