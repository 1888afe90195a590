package io.roundhouse.internal.transport.bootstrap;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A timeout that is running. */
record Deadline(Duration timeout, long startNanos) {
  static Deadline after(Duration timeout) {
    return new Deadline(timeout, System.nanoTime());
  }

  long leftNanos() {
    return TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - startNanos);
  }

  /** The whole timeout, for a message: "1.5 s". */
  String seconds() {
    long millis = TimeUnit.MILLISECONDS.convert(timeout);
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + " s";
  }
}
