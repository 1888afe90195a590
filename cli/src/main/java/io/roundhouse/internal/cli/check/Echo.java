package io.roundhouse.internal.cli.check;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.internal.cli.bench.Trial;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** Rank 0 sends messages that rank 1 sends back. Only rank 0's figures mean anything. */
final class Echo {
  private static final int LARGE_BYTES = 4 << 20;
  private static final long NANOS_A_SIZE = 300_000_000;
  private static final int FEWEST_ROUNDS = 2;
  private static final int LAST = 0;
  private static final int MORE = 1;

  private final Communicator pair;

  Echo(Communicator pair) {
    this.pair = pair;
  }

  double latencySeconds() {
    return Trial.median(oneWaySeconds(Long.BYTES));
  }

  /** From the best round, since the first pays for the connection. */
  double bytesPerSecond() {
    return LARGE_BYTES / Arrays.stream(oneWaySeconds(LARGE_BYTES)).min().orElseThrow();
  }

  private double[] oneWaySeconds(int bytes) {
    byte[] back = new byte[bytes];
    if (pair.rank() == 1) {
      for (int tag = MORE; tag == MORE; ) {
        tag = pair.receive(Buffer.of(back), 0, Communicator.ANY_TAG).join().tag();
        pair.send(Buffer.of(back), 0, tag).join();
      }
      return new double[] {1};
    }
    byte[] out = new byte[bytes];
    SplittableRandom random = new SplittableRandom();
    DoubleStream.Builder seconds = DoubleStream.builder();
    long firstNanos = System.nanoTime();
    for (int round = 1, tag = MORE; tag == MORE; round++) {
      random.nextBytes(out);
      long startNanos = System.nanoTime();
      tag = round < FEWEST_ROUNDS || startNanos - firstNanos < NANOS_A_SIZE ? MORE : LAST;
      Request.all(List.of(pair.receive(Buffer.of(back), 1, tag), pair.send(Buffer.of(out), 1, tag)))
          .join();
      seconds.add((System.nanoTime() - startNanos) / 2e9);
      if (!Arrays.equals(out, back)) {
        throw new Damaged(
            "byte %d of %d came back changed".formatted(Arrays.mismatch(out, back), bytes));
      }
    }
    return seconds.build().toArray();
  }

  static final class Damaged extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Damaged(String message) {
      super(message);
    }
  }
}
