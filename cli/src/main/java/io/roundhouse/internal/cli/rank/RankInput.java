package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.Pipe;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A pipe in the place of descriptor 0, for a rank whose lifeline came there. A rank 0 on another
 * host fills it with the launcher's input. That comes piece by piece, so that the lifeline never
 * waits for the program to read.
 */
public final class RankInput {
  /** On the lifeline, a piece's length and its bytes follow. An empty piece is the end. */
  public static final char PIECE = '<';

  /** A piece fits the lifeline's pipe, so that the launcher never waits to write it. */
  public static final int MOST_BYTES = 32 << 10;

  private final Pipe pipe = Pipe.open();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("roundhouse-input").factory());

  RankInput(boolean isRankZero) {
    Descriptors.move(pipe.readEnd(), Lifeline.STANDARD_INPUT);
    if (isRankZero) {
      Uplink.tell(Uplink.INPUT_WANTED);
    } else {
      Descriptors.close(pipe.writeEnd());
    }
  }

  /** For the lifeline's thread, once it has read {@link #PIECE}. */
  void takePiece(DataInputStream lifeline) throws IOException {
    byte[] piece = lifeline.readNBytes(lifeline.readInt());
    writer.execute(() -> pass(piece));
  }

  private void pass(byte[] piece) {
    if (piece.length == 0) {
      Descriptors.close(pipe.writeEnd());
      return;
    }
    try {
      pipe.write(piece);
      Uplink.tell(Uplink.INPUT_WANTED);
    } catch (TransportException closedByTheProgram) {
      // It wants no more.
    }
  }
}
