package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's standard output and error. A line may come in pieces, and then other writers wait
 * a while for its end. If that does not come, the rest of the line starts a new one.
 */
final class Terminal {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final byte[] NEWLINE = {'\n'};

  /** Where a stream ends up. Both may end up in the same place. */
  private static final class Place {
    /** Whose line has no end yet. */
    @Nullable Writer open;

    long patientUntilNanos;
  }

  /** One rank's standard output or error. */
  final class Writer {
    private final FileOutputStream stream;
    private final Place place;
    private final byte[] prefix;

    /** Whether another writer has cut into its present line. */
    private boolean cut;

    private Writer(FileOutputStream stream, Place place, String prefix) {
      this.stream = stream;
      this.place = place;
      this.prefix = prefix.getBytes(US_ASCII);
    }

    /** Takes a line, or a piece of one. */
    void write(byte[] piece) {
      synchronized (Terminal.this) {
        if (!equals(place.open)) {
          takeOver();
          if (cut && piece[0] == '\n') {
            cut = false;
            return;
          }
          place.patientUntilNanos = System.nanoTime() + (cut ? 0 : PATIENCE.toNanos());
          put(ByteBuffer.allocate(prefix.length + piece.length).put(prefix).put(piece).array());
        } else {
          put(piece);
        }
        boolean ends = piece[piece.length - 1] == '\n';
        cut &= !ends;
        place.open = ends ? null : this;
        Terminal.this.notifyAll();
      }
    }

    /** Ends an open line, unless it has no prefix and so may be the last of some binary data. */
    void finish() {
      synchronized (Terminal.this) {
        if (equals(place.open)) {
          place.patientUntilNanos = System.nanoTime();
          if (prefix.length > 0) {
            write(NEWLINE);
          }
        }
      }
    }

    private void takeOver() {
      try {
        for (long left;
            place.open != null && (left = place.patientUntilNanos - System.nanoTime()) > 0; ) {
          TimeUnit.NANOSECONDS.timedWait(Terminal.this, left);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      Writer other = place.open;
      if (other != null) {
        other.cut = true;
        other.put(NEWLINE);
        place.open = null;
      }
    }

    private void put(byte[] bytes) {
      try {
        stream.write(bytes);
      } catch (IOException e) {
        if (stream.equals(out) && !outputLost) {
          outputLost = true;
          onOutputLost.accept(
              Optional.of(e).filter(_ -> !destination(1).matches("(pipe|socket):.*")));
        }
      }
    }
  }

  private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
  private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
  private final Place ofOut = new Place();
  private final Place ofErr = destination(1).equals(destination(2)) ? ofOut : new Place();
  private final Consumer<Optional<IOException>> onOutputLost;
  private boolean outputLost;

  /** The listener is given no exception if the output's reader has merely had enough. */
  Terminal(Consumer<Optional<IOException>> onOutputLost) {
    this.onOutputLost = onOutputLost;
  }

  Writer out(String prefix) {
    return new Writer(out, ofOut, prefix);
  }

  Writer err(String prefix) {
    return new Writer(err, ofErr, prefix);
  }

  /** A message of the launcher's own. */
  void report(String message) {
    err("roundhouse: ").write((message + "\n").getBytes(System.err.charset()));
  }

  private static String destination(int descriptor) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
    } catch (IOException closed) {
      return "";
    }
  }
}
