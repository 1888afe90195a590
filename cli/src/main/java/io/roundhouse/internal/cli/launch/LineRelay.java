package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.internal.cli.rank.Uplink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Cuts a stream of bytes into lines on a thread of its own. A line whose end does not come soon,
 * such as a prompt or a progress bar, is passed on in pieces.
 */
final class LineRelay {
  /** A longer line is passed on in pieces too, so that the launcher's memory stays bounded. */
  private static final int LONGEST_LINE = 16 << 20;

  private static final Duration LINGER = Duration.ofMillis(40);
  private static final Duration LOOK = Duration.ofMillis(2);
  private static final Duration SILENCE = Duration.ofSeconds(2);

  private final InputStream source;
  private final Consumer<byte[]> pieces;
  private final Consumer<String> uplink;
  private final Runnable onEnd;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Thread thread;
  private long begunNanos;
  private long reads;

  /** The {@link Uplink}'s messages may come in the middle of a line, and are taken out of it. */
  LineRelay(
      String name,
      InputStream source,
      Consumer<byte[]> pieces,
      Consumer<String> uplink,
      Runnable onEnd) {
    this.source = source;
    this.pieces = pieces;
    this.uplink = uplink;
    this.onEnd = onEnd;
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
    end();
  }

  private void relay() {
    byte[] chunk = new byte[8192];
    try (source) {
      for (int count = source.read(chunk); count >= 0; count = source.read(chunk)) {
        split(chunk, count);
        while (line.size() > 0 && source.available() == 0) {
          if (System.nanoTime() - begunNanos < LINGER.toNanos()) {
            LockSupport.parkNanos(LOOK.toNanos());
          } else {
            emit();
          }
        }
      }
    } catch (IOException closed) {
      // The pipe was closed under the reader, which is one more way to reach its end.
    }
    end();
  }

  private synchronized void split(byte[] chunk, int count) {
    int start = 0;
    for (int i = 0; i < count; i++) {
      if (chunk[i] == '\n') {
        line.write(chunk, start, i + 1 - start);
        if (!tookMessage()) {
          emit();
        }
        start = i + 1;
      }
    }
    begunNanos = line.size() == 0 ? System.nanoTime() : begunNanos;
    line.write(chunk, start, count - start);
    if (line.size() > LONGEST_LINE) {
      emit();
    }
    reads++;
  }

  private synchronized long reads() {
    return reads;
  }

  private boolean tookMessage() {
    String text = line.toString(ISO_8859_1);
    int mark = text.lastIndexOf(Uplink.MARK);
    if (mark >= 0) {
      byte[] before = Arrays.copyOf(line.toByteArray(), mark);
      line.reset();
      line.writeBytes(before);
      uplink.accept(text.substring(mark + Uplink.MARK.length()).strip());
    }
    return mark >= 0;
  }

  private synchronized void end() {
    emit();
    onEnd.run();
  }

  private synchronized void emit() {
    if (line.size() > 0) {
      pieces.accept(line.toByteArray());
      line.reset();
    }
  }
}
