package io.roundhouse.internal.transport.meeting;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A timeout that is running. */
public record Deadline(Duration timeout, long startNanos) {
  public static Deadline after(Duration timeout) {
    return new Deadline(timeout, System.nanoTime());
  }

  public long leftNanos() {
    return TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - startNanos);
  }

  /** The whole timeout, for a message: "1.5 s". */
  public String seconds() {
    long millis = TimeUnit.MILLISECONDS.convert(timeout);
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + " s";
  }
}
