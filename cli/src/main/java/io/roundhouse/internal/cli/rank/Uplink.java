package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.cli.threads.Ending;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A rank's messages to its launcher: marked lines on standard error. */
public final class Uplink {
  public static final String MARK = "\0roundhouse: ";

  /** Asks for the next piece of standard input. */
  public static final String INPUT_WANTED = "input wanted";

  /** The number of the rank that has aborted the job follows. */
  public static final String ABORTED_BY = "aborted by ";

  /** An {@link Ending} follows, for a rank that shares its JVM. */
  public static final String ENDED = "ended ";

  /** Not System.err, which a program may replace. */
  private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

  private Uplink() {}

  static void tell(String message) {
    try {
      ERRORS.write((MARK + message + "\n").getBytes(StandardCharsets.ISO_8859_1));
    } catch (IOException gone) {
      // The lifeline shows that.
    }
  }
}
