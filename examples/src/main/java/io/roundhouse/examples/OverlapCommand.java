package io.roundhouse.examples;

import java.util.Locale;
import picocli.CommandLine.Option;

/** The command line of an example that shows what overlap saves. Every rank runs it. */
public abstract class OverlapCommand extends Example {
  @Option(names = "--blocking", description = "Finish each exchange before computing.")
  boolean blocking;

  @Option(
      names = "--no-exchange",
      description = "Leave the bulk exchanges out, to time the rest. The result is wrong.")
  boolean noExchange;

  /** Returns what the options ask for. Call it before the job starts, since it may refuse them. */
  public final Exchange exchange() {
    if (blocking && noExchange) {
      throw refusal("give --blocking or --no-exchange, not both");
    }
    if (noExchange) {
      return Exchange.NONE;
    }
    return blocking ? Exchange.BLOCKING : Exchange.OVERLAPPED;
  }

  /** Returns the report's line for a main loop that began at this {@link System#nanoTime}. */
  protected static String timeSince(long startNanos) {
    return String.format(Locale.ROOT, "time: %.3f s", (System.nanoTime() - startNanos) / 1e9);
  }
}
