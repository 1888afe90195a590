package io.roundhouse.internal.cli.options;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive time as people type it. A bare number is seconds, as for timeout(1). */
public final class DurationConverter implements ITypeConverter<Duration> {
  private static final Pattern TIME = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(ms|s|m|h|)");

  @Override
  public Duration convert(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches() || Double.parseDouble(time.group(1)) == 0) {
      throw new TypeConversionException(
          "'" + text + "' is not a positive time such as 500ms, 60s, 10m or 2h");
    }
    double unitNanos =
        switch (time.group(2)) {
          case "ms" -> 1e6;
          case "m" -> 60e9;
          case "h" -> 3600e9;
          default -> 1e9;
        };
    return Duration.ofNanos(Math.round(Double.parseDouble(time.group(1)) * unitNanos));
  }
}
