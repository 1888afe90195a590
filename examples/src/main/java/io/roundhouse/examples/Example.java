package io.roundhouse.examples;

import io.roundhouse.Communicator;
import io.roundhouse.toolkit.Domain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** What the examples' command lines share. Every rank runs one. */
public abstract class Example implements Callable<Integer> {
  /** Refuses a value outside these bounds, which are included. */
  protected final void requireRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw refusal(option + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  /** Refuses a file that could not be written, before the work and not after it. */
  protected final void requireOutputFile(String option, @Nullable Path output) {
    if (output != null
        && (Files.isDirectory(output) || !Files.isDirectory(output.resolveSibling("")))) {
      throw refusal(option + " must name a file in a folder that exists, not " + output);
    }
  }

  /** Refuses a grid that is too small for the ranks. */
  protected final Domain divide(Domain.Builder grid, Communicator world) {
    try {
      return grid.divide(world).join();
    } catch (IllegalArgumentException e) {
      throw refusal(e.getMessage() + ". Change -n or raise --size");
    }
  }

  /** Returns the exception that reports a mistake on the command line. */
  protected final ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }

  /** Prints the line once for the whole job. */
  protected static void say(Communicator world, String line) {
    if (world.rank() == 0) {
      System.out.println(line);
    }
  }
}
