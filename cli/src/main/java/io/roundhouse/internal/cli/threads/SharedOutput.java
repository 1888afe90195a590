package io.roundhouse.internal.cli.threads;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's standard output or error, to which each rank writes whole lines behind its prefix. A
 * line whose end does not come soon is written in pieces, and another rank's line then cuts it.
 */
final class SharedOutput {
  private static final Executor AFTER_LINGERING =
      CompletableFuture.delayedExecutor(40, TimeUnit.MILLISECONDS, Runnable::run);
  private static final int LONGEST_PIECE = 1 << 20;

  /** One rank's stream. */
  final class Lines extends OutputStream {
    private final byte[] prefix;
    private final ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
    private boolean lingers;
    private boolean wasCut;
    private boolean isClosed;

    private Lines(String prefix) {
      this.prefix = prefix.getBytes(US_ASCII);
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      synchronized (SharedOutput.this) {
        int start = offset;
        for (int next = offset; next < offset + length && !isClosed; next++) {
          boolean endsLine = bytes[next] == '\n';
          if (endsLine || next + 1 == offset + length) {
            unwritten.write(bytes, start, next + 1 - start);
            start = next + 1;
            if (endsLine || unwritten.size() > LONGEST_PIECE) {
              emit();
            }
          }
        }
        if (unwritten.size() > 0 && !lingers) {
          lingers = true;
          AFTER_LINGERING.execute(this::endLingering);
        }
      }
    }

    /** Ends an open line, unless it has no prefix and so may be the last of some binary data. */
    @Override
    public void close() {
      synchronized (SharedOutput.this) {
        emit();
        if (equals(open) && prefix.length > 0) {
          write('\n');
        }
        isClosed = true;
      }
    }

    private void endLingering() {
      synchronized (SharedOutput.this) {
        lingers = false;
        emit();
      }
    }

    private void emit() {
      byte[] piece = unwritten.toByteArray();
      unwritten.reset();
      if (piece.length == 0) {
        return;
      }
      boolean onlyEndsCutLine = wasCut && piece[0] == '\n';
      wasCut = false;
      if (onlyEndsCutLine) {
        return;
      }
      if (open != null && !equals(open)) {
        open.wasCut = true;
        target.write('\n');
      }
      target.writeBytes(
          equals(open)
              ? piece
              : ByteBuffer.allocate(prefix.length + piece.length).put(prefix).put(piece).array());
      target.flush();
      open = piece[piece.length - 1] == '\n' ? null : this;
    }
  }

  private final PrintStream target;

  /** Whose line has no end yet. */
  private @Nullable Lines open;

  SharedOutput(PrintStream target) {
    this.target = target;
  }

  PrintStream streamFor(String prefix) {
    return new PrintStream(new Lines(prefix), false, target.charset());
  }
}
