package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.rank.RankInput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into lines on a thread of its own. Every line ends with a newline. */
final class LineRelay {
  /** A longer line is passed on in pieces, so that the launcher's memory stays bounded. */
  private static final int LONGEST_LINE = 16 << 20;

  private static final Duration SILENCE = Duration.ofSeconds(2);

  private final InputStream source;
  private final Consumer<byte[]> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final @Nullable Runnable signal;
  private final Thread thread;
  private long reads;

  /**
   * {@code signal} runs in place of {@link RankInput#REQUEST}, which may come in the middle of a
   * line.
   */
  LineRelay(String name, InputStream source, Consumer<byte[]> lines, @Nullable Runnable signal) {
    this.source = source;
    this.signal = signal;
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
        if (!tookSignal()) {
          emit();
        }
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

  private boolean tookSignal() {
    if (signal == null || !line.toString(StandardCharsets.ISO_8859_1).endsWith(RankInput.REQUEST)) {
      return false;
    }
    byte[] all = line.toByteArray();
    line.reset();
    line.write(all, 0, all.length - RankInput.REQUEST.length());
    signal.run();
    return true;
  }

  /** Passes on a line that has no end yet. */
  synchronized void endLine() {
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
