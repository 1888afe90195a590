package io.roundhouse.toolkit;

import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A domain's reads and writes. Each blocks a thread of its own, once the one before has ended. */
final class GridFiles {
  private final Request<Communicator> made;
  private final Region whole;
  private CompletableFuture<?> latest = CompletableFuture.completedFuture(null);
  private boolean isClosed;

  /** The request has ended, and yields a communicator for the files alone. */
  GridFiles(Request<Communicator> made, Region whole) {
    this.made = made;
    this.whole = whole;
  }

  static long[] shapeOf(Path file) {
    try (NpyReader reader = new NpyReader(file)) {
      return reader.header.shape().stream().mapToLong(Long::longValue).toArray();
    } catch (IOException e) {
      throw new RoundhouseException("Cannot read " + file + ": " + FileTransfer.reasonOf(e), e);
    }
  }

  Request<Void> write(Path file, Spread cells) {
    return start(file, cells, FileTransfer::write);
  }

  Request<Void> read(Path file, Spread cells) {
    return start(file, cells, FileTransfer::read);
  }

  synchronized void close() {
    isClosed = true;
    latest = latest.thenRun(() -> made.join().close());
  }

  private synchronized Request<Void> start(Path file, Spread cells, Consumer<FileTransfer> way) {
    if (isClosed) {
      throw new IllegalStateException("The domain is closed");
    }
    // A file keeps the full precision of floats that travel in less.
    Spread exact =
        cells.array().type() == ElementType.FLOAT
            ? new Spread(cells.owned(), cells.held(), cells.array().sentAs(ElementType.FLOAT))
            : cells;
    FileTransfer transfer = new FileTransfer(made.join(), file, whole, exact);
    return made.thenRunAsync(() -> way.accept(transfer), this::runInTurn);
  }

  private synchronized void runInTurn(Runnable task) {
    latest =
        latest.thenRunAsync(task, Thread.ofPlatform().name("roundhouse-file").daemon(false)::start);
  }
}
