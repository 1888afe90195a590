import io.roundhouse.*;
import io.roundhouse.toolkit.*;

// With "map N" or "submit N", prints how many empty tasks end in a second, in the last of three passes.
// With "sleep N", prints the share of the time in which the ranks run tasks of 1 to 100 ms.
void main(String[] arguments) {
  boolean sleeps = arguments[0].equals("sleep");
  List<Long> tasks = new Random(1).longs(Long.parseLong(arguments[1]), 1, 101).boxed().toList();
  Codec<Long> longs = Codec.serializable(Long.class);
  try (Roundhouse job = Roundhouse.start();
      var pool = TaskPool.open(job.world(), longs, longs, task -> sleeps ? nanosAsleep(task) : task)) {
    double figure = 0;
    for (int pass = 0; job.world().rank() == 0 && pass < (sleeps ? 1 : 3); pass++) {
      long start = System.nanoTime();
      List<Long> results =
          arguments[0].equals("submit")
              ? tasks.stream().map(pool::submit).toList().stream().map(Request::join).toList()
              : pool.map(tasks).join();
      double nanos = System.nanoTime() - start;
      figure = sleeps ? 100 * results.stream().mapToLong(n -> n).sum() / nanos / job.world().size() : 1e9 * tasks.size() / nanos;
    }
    if (job.world().rank() == 0) {
      IO.println(figure);
    }
  }
}

long nanosAsleep(long millis) throws InterruptedException {
  long start = System.nanoTime();
  Thread.sleep(millis);
  return System.nanoTime() - start;
}
