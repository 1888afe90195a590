package io.roundhouse.internal.config;

import java.time.Duration;
import java.util.OptionalInt;

/** Reads and validates {@code roundhouse.verbs}. */
final class VerbsReader {
  private static final Duration LONGEST_ACK_TIMEOUT = Duration.ofMinutes(1);

  /** Soft-RoCE takes 7 to mean for ever. */
  private static final int MOST_RETRIES = 6;

  private VerbsReader() {}

  static Settings.Verbs read(Setting verbs) {
    Setting trafficClass = verbs.member("traffic-class");
    return new Settings.Verbs(
        trafficClass.isAuto() ? OptionalInt.empty() : OptionalInt.of(trafficClass.count(0, 255)),
        verbs.member("service-level").count(0, 15),
        partitionKey(verbs.member("partition-key")),
        exponent(verbs.member("ack-timeout")),
        verbs.member("retries").count(0, MOST_RETRIES),
        verbs.member("shared-receive-queue").flag(),
        verbs.member("relaxed-ordering").flag());
  }

  /** Keys are always written in hexadecimal, so 8001 without its prefix would be ambiguous. */
  private static OptionalInt partitionKey(Setting setting) {
    if (setting.isAuto()) {
      return OptionalInt.empty();
    }
    String allowed = "auto, or a key in hexadecimal such as 0x8001";
    String text = setting.text(allowed);
    if (!text.matches("0[xX]\\p{XDigit}{1,4}")) {
      throw setting.mustBe(allowed);
    }
    return OptionalInt.of(Integer.decode(text));
  }

  private static int exponent(Setting setting) {
    Duration timeout = setting.duration(Duration.ofMillis(1));
    if (timeout.compareTo(LONGEST_ACK_TIMEOUT) > 0) {
      throw setting.mustBe("from 1ms to 60s");
    }
    return Long.SIZE
        - Long.numberOfLeadingZeros(
            Math.ceilDiv(timeout.toNanos(), Settings.Verbs.ACK_UNIT_NANOS) - 1);
  }
}
