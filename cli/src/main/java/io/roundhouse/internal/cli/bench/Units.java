package io.roundhouse.internal.cli.bench;

import java.math.BigDecimal;
import java.math.MathContext;

/** Figures as people read them, with three significant digits. */
public final class Units {
  private Units() {}

  public static String size(long bytes) {
    if (bytes == 0 || bytes % 1024 != 0) {
      return bytes + " B";
    }
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
  }

  public static String time(double seconds) {
    if (seconds >= 1) {
      return number(seconds) + " s";
    }
    return seconds >= 1e-3 ? number(seconds * 1e3) + " ms" : number(seconds * 1e6) + " us";
  }

  public static String rate(double bytesPerSecond) {
    return number(bytesPerSecond / 1e6) + " MB/s";
  }

  public static String number(double value) {
    return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
