package io.roundhouse.internal.cli.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Consumer;

/** Cuts a stream of bytes into lines on a thread of its own. Every line ends with a newline. */
final class LineRelay {
  /** A longer line is passed on in pieces, so that the launcher's memory stays bounded. */
  private static final int LONGEST_LINE = 16 << 20;

  private static final Duration SILENCE = Duration.ofSeconds(2);

  private final InputStream source;
  private final Consumer<byte[]> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Thread thread;
  private long reads;

  LineRelay(String name, InputStream source, Consumer<byte[]> lines) {
    this.source = source;
    this.lines = lines;
    thread = Thread.ofPlatform().daemon().name(name).unstarted(this::relay);
    thread.start();
  }

  /**
   * Passes on what an ended process left. A child that outlives it may hold the pipe open, so
   * silence counts as the end too. A slow consumer does not: it holds this object's lock.
   */
  void drain() throws InterruptedException {
    long seen;
    do {
      seen = reads();
    } while (!thread.join(SILENCE) && reads() != seen);
    endLine();
  }

  private void relay() {
    byte[] chunk = new byte[8192];
    try (source) {
      for (int count = source.read(chunk); count >= 0; count = source.read(chunk)) {
        split(chunk, count);
      }
    } catch (IOException closed) {
      // The pipe was closed under the reader, which is one more way to reach its end.
    }
    endLine();
  }

  private synchronized void split(byte[] chunk, int count) {
    int start = 0;
    for (int i = 0; i < count; i++) {
      if (chunk[i] == '\n') {
        line.write(chunk, start, i - start);
        emit();
        start = i + 1;
      }
    }
    line.write(chunk, start, count - start);
    if (line.size() > LONGEST_LINE) {
      emit();
    }
    reads++;
  }

  private synchronized long reads() {
    return reads;
  }

  private synchronized void endLine() {
    if (line.size() > 0) {
      emit();
    }
  }

  private void emit() {
    line.write('\n');
    lines.accept(line.toByteArray());
    line.reset();
  }
}
