package io.roundhouse.examples;

import io.roundhouse.Communicator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The command line of an example that shows what overlap saves. Every rank runs it. */
public abstract class OverlapCommand implements Callable<Integer> {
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

  /** Refuses a value outside these bounds, which are included. */
  protected final void requireRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw refusal(option + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  /** Refuses an {@code --output} that could not be written, before the work and not after it. */
  protected final void requireOutputFile(@Nullable Path output) {
    if (output != null
        && (Files.isDirectory(output) || !Files.isDirectory(output.resolveSibling("")))) {
      throw refusal("--output must name a file in a folder that exists, not " + output);
    }
  }

  /** Returns the exception that reports a mistake on the command line. */
  protected final ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }

  /** Returns the report's line for a main loop that began at this {@link System#nanoTime}. */
  protected static String timeSince(long startNanos) {
    return String.format(Locale.ROOT, "time: %.3f s", (System.nanoTime() - startNanos) / 1e9);
  }

  /** Prints the line once for the whole job. */
  protected static void say(Communicator world, String line) {
    if (world.rank() == 0) {
      System.out.println(line);
    }
  }
}
