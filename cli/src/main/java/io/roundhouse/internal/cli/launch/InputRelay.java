package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.rank.RankInput;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Reads the launcher's standard input for rank 0, one piece for each request. See {@link
 * RankInput}.
 */
final class InputRelay {
  /** A prompt comes through another pipe than the request, and may be a little later. */
  private static final Duration PROMPT_DELAY = Duration.ofMillis(50);

  private final ExecutorService reader =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("input").factory());

  /** Not System.in, which would read ahead. */
  private final FileInputStream input = new FileInputStream(FileDescriptor.in);

  private final Consumer<byte[]> lifeline;
  private final Runnable showPrompt;
  private final Terminal terminal;

  InputRelay(Consumer<byte[]> lifeline, Runnable showPrompt, Terminal terminal) {
    this.lifeline = lifeline;
    this.showPrompt = showPrompt;
    this.terminal = terminal;
  }

  void onRequest() {
    reader.execute(this::relayPiece);
  }

  private void relayPiece() {
    byte[] piece = new byte[RankInput.MOST_BYTES];
    int count = 0;
    try {
      if (Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) {
        LockSupport.parkNanos(PROMPT_DELAY.toNanos());
        showPrompt.run();
      }
      count = Math.max(0, input.read(piece));
    } catch (IOException e) {
      terminal.report("cannot read standard input, so rank 0 sees its end: " + e.getMessage());
    }
    lifeline.accept(
        ByteBuffer.allocate(1 + Integer.BYTES + count)
            .put((byte) RankInput.PIECE)
            .putInt(count)
            .put(piece, 0, count)
            .array());
  }
}
