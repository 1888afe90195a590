package io.roundhouse.internal.cli.rank;

import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Rank 0's standard input, which is the launcher's. It is asked for piece by piece, so that a
 * program that does not read it leaves it to the next command of a script.
 */
public final class RankInput extends InputStream {
  /** With a newline on standard error, it asks the launcher for the next piece. */
  public static final String REQUEST = "\0roundhouse: input wanted";

  /** On the lifeline, a piece's length and its bytes follow. An empty piece is the end. */
  public static final char PIECE = '<';

  /** A piece fits the lifeline's pipe, so that the launcher never waits to write it. */
  public static final int MOST_BYTES = 32 << 10;

  private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();

  /** Not System.err, which a program may replace. */
  private final FileOutputStream errors = new FileOutputStream(FileDescriptor.err);

  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean asked;
  private boolean ended;

  /** For the lifeline's thread, once it has read {@link #PIECE}. */
  void takePiece(InputStream lifeline) throws IOException {
    pieces.add(lifeline.readNBytes(new DataInputStream(lifeline).readInt()));
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public synchronized int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && available() == 0 && !ended) {
      try {
        use(pieces.take());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for standard input");
      }
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  /** It asks too, since some programs poll before they read. */
  @Override
  public synchronized int available() throws IOException {
    if (!current.hasRemaining() && !ended) {
      if (!asked) {
        asked = true;
        errors.write((REQUEST + "\n").getBytes(StandardCharsets.ISO_8859_1));
      }
      Optional.ofNullable(pieces.poll()).ifPresent(this::use);
    }
    return current.remaining();
  }

  private void use(byte[] piece) {
    current = ByteBuffer.wrap(piece);
    asked = false;
    ended = piece.length == 0;
  }
}
