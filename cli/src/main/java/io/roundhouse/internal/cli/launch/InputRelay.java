package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.rank.RankInput;
import io.roundhouse.internal.transport.os.Signals;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Reads the launcher's standard input for a rank 0 on another host, one piece for each request. See
 * {@link RankInput}.
 */
final class InputRelay {
  private static final Duration RETRY = Duration.ofMillis(200);

  private final ExecutorService reader =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("input").factory());

  /** Not System.in, which would read ahead. */
  private final FileInputStream input = new FileInputStream(FileDescriptor.in);

  private final Consumer<byte[]> lifeline;
  private final Terminal terminal;

  InputRelay(Consumer<byte[]> lifeline, Terminal terminal) {
    this.lifeline = lifeline;
    this.terminal = terminal;
    // A job in the background would else be stopped for reading its terminal.
    Signals.ignore("TTIN");
  }

  void onRequest() {
    reader.execute(this::relayPiece);
  }

  private void relayPiece() {
    byte[] piece = new byte[RankInput.MOST_BYTES];
    int count = read(piece);
    lifeline.accept(
        ByteBuffer.allocate(1 + Integer.BYTES + count)
            .put((byte) RankInput.PIECE)
            .putInt(count)
            .put(piece, 0, count)
            .array());
  }

  private int read(byte[] piece) {
    while (true) {
      try {
        return Math.max(0, input.read(piece));
      } catch (IOException e) {
        if (!isTerminal()) {
          terminal.report("cannot read standard input, so rank 0 sees its end: " + e.getMessage());
          return 0;
        }
        // The job may come to the foreground later.
        LockSupport.parkNanos(RETRY.toNanos());
      }
    }
  }

  private static boolean isTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
          .toString()
          .matches("/dev/(pts/|tty)\\w*");
    } catch (IOException closed) {
      return false;
    }
  }
}
