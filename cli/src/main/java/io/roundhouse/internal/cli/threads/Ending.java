package io.roundhouse.internal.cli.threads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/**
 * How a rank that was a thread has ended.
 *
 * @param reason one line, or empty
 */
public record Ending(int rank, int exitCode, String reason) {
  /** The reverse of {@link #toLine}. */
  public static Ending parse(String line) {
    String[] words = line.split(" ", 3);
    return new Ending(
        Integer.parseInt(words[0]),
        Integer.parseInt(words[1]),
        words.length < 3 ? "" : URLDecoder.decode(words[2], UTF_8));
  }

  public String toLine() {
    return rank + " " + exitCode + " " + URLEncoder.encode(reason, UTF_8);
  }
}
