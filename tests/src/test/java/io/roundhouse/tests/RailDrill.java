package io.roundhouse.tests;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/**
 * Cuts and mends each of two rails in turn under a stream of checked messages and collectives. Rank
 * 0 runs the commands, watches the rails' counters, and prints the rates and the longest pause.
 */
final class RailDrill {
  /**
   * In each text, %d stands for the rail's number.
   *
   * @param counter a file that counts what the rail has sent
   * @param busy by how much it rises, at least, when a rail carries stripes and not only probes
   */
  record Lab(String cut, String mend, String counter, long busy, int elements, int rounds) {}

  private static final int MESSAGES = 12;

  private final Communicator world;
  private final Lab lab;
  private final int[][] sent = new int[MESSAGES][];
  private final int[][] received = new int[MESSAGES][];
  private final int[] sums;
  private int round;
  private long longestNanos;

  RailDrill(Communicator world, Lab lab) {
    this.world = world;
    this.lab = lab;
    Arrays.setAll(sent, i -> new int[i % 3 == 0 ? lab.elements() : i]);
    Arrays.setAll(received, i -> sent[i].clone());
    sums = new int[lab.elements()];
  }

  /** The argument is the netlab script. */
  static void main(String[] arguments) throws Exception {
    String netlab = "'" + arguments[0] + "' ";
    String counter = "/sys/class/net/rail%d/statistics/tx_bytes";
    Lab lab =
        new Lab(netlab + "cut lab0 %d", netlab + "mend lab0 %d", counter, 4 << 20, 1 << 20, 12);
    try (Roundhouse job = Roundhouse.start()) {
      new RailDrill(job.world(), lab).run();
    }
  }

  void run() throws Exception {
    streamUntilBusy(0);
    streamUntilBusy(1);
    measure("both rails");
    for (int rail = 0; rail < 2; rail++) {
      int failing = rail;
      longestNanos = 0;
      stream(() -> command(lab.cut(), failing));
      stream(() -> true);
      say("rail %d cut: the longest round took %.2f s", rail, longestNanos / 1e9);
      measure("without rail " + rail);
      command(lab.mend(), rail);
      long mendedNanos = System.nanoTime();
      streamUntilBusy(rail);
      say("rail %d mended: busy again after %.2f s", rail, (System.nanoTime() - mendedNanos) / 1e9);
      measure("with rail " + rail + " again");
    }
    say("the drill passed");
  }

  private void measure(String what) throws Exception {
    long nanos = 0;
    for (int i = 0; i < lab.rounds(); i++) {
      nanos += stream(() -> true);
    }
    say("%s: %.1f ms a round", what, nanos / 1e6 / lab.rounds());
  }

  private void streamUntilBusy(int rail) throws Exception {
    long before = counter(rail);
    do {
      stream(() -> true);
    } while (world.allreduce(counter(rail) - before, Reduction.MAX).join() < lab.busy());
  }

  /** Returns the nanoseconds of the communication alone. */
  private long stream(Callable<Boolean> midway) throws Exception {
    round++;
    int size = world.size();
    int previous = (world.rank() + size - 1) % size;
    for (int message = 0; message < MESSAGES; message++) {
      int seed = seed(world.rank(), message);
      Arrays.setAll(sent[message], i -> seed + i);
    }
    Arrays.setAll(sums, i -> round + i);
    long startNanos = System.nanoTime();
    List<Request<?>> requests = new ArrayList<>();
    requests.add(world.allreduce(Buffer.of(sums), Reduction.SUM));
    for (int message = 0; message < MESSAGES; message++) {
      requests.add(world.receive(Buffer.of(received[message]), previous, Communicator.ANY_TAG));
      requests.add(world.send(Buffer.of(sent[message]), (world.rank() + 1) % size, message));
      if (message == MESSAGES / 2) {
        midway.call();
      }
    }
    Request.all(requests).join();
    long nanos = System.nanoTime() - startNanos;
    longestNanos = Math.max(longestNanos, nanos);
    check(sums, size * round, size);
    for (int message = 0; message < MESSAGES; message++) {
      check(received[message], seed(previous, message), 1);
    }
    return nanos;
  }

  private int seed(int rank, int message) {
    return (round * MESSAGES + message) * 1009 + rank;
  }

  private void check(int[] data, int first, int step) {
    for (int i = 0; i < data.length; i++) {
      if (data[i] != first + step * i) {
        throw new AssertionError("round " + round + " delivered wrong data at element " + i);
      }
    }
  }

  private long counter(int rail) throws Exception {
    return world.rank() > 0
        ? 0
        : Long.parseLong(Files.readString(Path.of(lab.counter().formatted(rail))).strip());
  }

  private boolean command(String template, int rail) throws Exception {
    String command = template.formatted(rail);
    if (world.rank() == 0
        && new ProcessBuilder("sh", "-c", command).inheritIO().start().waitFor() != 0) {
      throw new AssertionError(command + " failed");
    }
    return true;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void say(String format, Object... values) {
    if (world.rank() == 0) {
      System.out.println(String.format(Locale.ROOT, format, values));
    }
  }
}
