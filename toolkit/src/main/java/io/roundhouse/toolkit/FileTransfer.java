package io.roundhouse.toolkit;

import static java.util.Objects.requireNonNull;

import io.roundhouse.Buffer;
import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a read or a write, which blocks its thread. Only rank 0 touches the file, one
 * piece at a time, while another piece moves between the ranks. If the file fails, the moves still
 * go on, so that the ranks stay in step until rank 0 tells them.
 */
final class FileTransfer {
  private static final long PIECE_BYTES = 4 << 20;

  private interface Step {
    void run() throws IOException;
  }

  private final Communicator ranks;
  private final Path file;
  private final Region whole;
  private final Spread cells;
  private final ElementType type;
  private final NpyHeader header;

  private Request<Void> moving = Request.all(List.of());
  private MemorySegment[] slots = {};
  private @Nullable Arena arena;
  private @Nullable NpyReader reader;
  private @Nullable Replacement writer;
  private @Nullable IOException failure;

  FileTransfer(Communicator ranks, Path file, Region whole, Spread cells) {
    this.ranks = ranks;
    this.file = file;
    this.whole = whole;
    this.cells = cells;
    type = cells.array().type();
    header = NpyHeader.of(type, whole.to());
  }

  static String reasonOf(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "there is no such file or folder";
      case AccessDeniedException _ -> "permission is denied";
      case FileSystemException known when known.getReason() != null -> known.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }

  void write() {
    run(
        "write",
        () -> {
          writer = new Replacement(file);
          writer.write(header.bytes());
        },
        this::writePieces);
  }

  void read() {
    run(
        "read",
        () -> {
          reader = new NpyReader(file);
          reader.require(header, whole.elements() * type.bytes());
        },
        this::readPieces);
  }

  private void writePieces() {
    Pieces pieces = cut(false);
    for (long index = 0; index <= pieces.count(); index++) {
      moving.join();
      if (index < pieces.count()) {
        moving = cells.moveTo(inSlot(pieces, index), ranks);
      }
      long arrived = index - 1;
      if (arrived >= 0) {
        onFile(() -> requireNonNull(writer).write(slot(pieces, arrived).asByteBuffer()));
      }
    }
    onFile(() -> requireNonNull(writer).commit());
  }

  private void readPieces() {
    boolean[] isFortran = {reader != null && reader.header.isFortran()};
    ranks.broadcast(Buffer.of(isFortran), 0).join();
    Pieces pieces = cut(isFortran[0]);
    for (long index = 0; index < pieces.count(); index++) {
      long next = index;
      onFile(() -> requireNonNull(reader).read(pieces.get(next), slot(pieces, next)));
      moving.join();
      moving = inSlot(pieces, index).moveTo(cells, ranks);
    }
    moving.join();
  }

  private void run(String verb, Step opening, Runnable transfer) {
    String reason;
    try {
      onFile(opening);
      reason = verdict();
      if (reason.isEmpty()) {
        transfer.run();
        reason = verdict();
      }
    } catch (RuntimeException | Error e) {
      // The others must not wait for this rank, and the buffers must be free when it ends.
      ranks.revoke();
      Request.any(List.of(moving)).join();
      throw e;
    } finally {
      release();
    }
    if (!reason.isEmpty()) {
      throw new RoundhouseException("Cannot " + verb + " " + reason, failure);
    }
  }

  /** Empty if all is well. The others hear of a failure only when rank 0 has cleaned up. */
  private String verdict() {
    if (failure != null) {
      release();
    }
    String own = failure == null ? "" : file + ": " + reasonOf(failure);
    return ranks.objects(Codec.STRING).broadcast(own, 0).join();
  }

  private void onFile(Step step) {
    if (ranks.rank() == 0 && failure == null) {
      try {
        step.run();
      } catch (IOException e) {
        failure = e;
      }
    }
  }

  private Pieces cut(boolean isFortran) {
    Pieces pieces = new Pieces(whole, isFortran, PIECE_BYTES / type.bytes());
    if (ranks.rank() == 0) {
      long bytes = pieces.get(0).elements() * type.bytes();
      arena = Arena.ofShared();
      slots =
          new MemorySegment[] {
            arena.allocate(bytes, Long.BYTES), arena.allocate(bytes, Long.BYTES)
          };
    }
    return pieces;
  }

  private MemorySegment slot(Pieces pieces, long index) {
    return slots[(int) (index % 2)].asSlice(0, pieces.get(index).elements() * type.bytes());
  }

  private Spread inSlot(Pieces pieces, long index) {
    Buffer array = ranks.rank() == 0 ? Buffer.of(slot(pieces, index), type) : Buffer.empty();
    return Spread.onOneRank(0, pieces.get(index), array);
  }

  private void release() {
    try (Arena _ = arena;
        Closeable _ = reader;
        Closeable _ = writer) {
      arena = null;
    } catch (IOException e) {
      if (failure != null) {
        failure.addSuppressed(e);
      }
    }
  }
}
