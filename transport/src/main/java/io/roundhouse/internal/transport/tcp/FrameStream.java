package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.LazyMemory;
import io.roundhouse.internal.transport.os.TcpSocket;
import io.roundhouse.internal.transport.ring.RingReader;
import io.roundhouse.internal.transport.ring.RingWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;

/**
 * Frames and credits. Frames are written as they lie in the mirror ring, many in one call, and are
 * read to where the next one belongs in the inbox. So one has to be moved only if it starts a lap,
 * or comes behind a credit.
 *
 * <pre>
 * frame    | length (4) | released (4) | bytes ... | to a multiple of 8 |
 * credit   | 0 (4)      | released (4) |
 * </pre>
 *
 * Each header has the low half of the position up to which its sender has released frames.
 */
final class FrameStream implements SocketStream {
  private static final int HEADER_BYTES = RingWriter.HEADER_BYTES;
  private static final int RELEASED = Integer.BYTES;

  /** What is read at once should still be in the cache when it is copied out. */
  private static final int MOST_BYTES_READ = 256 << 10;

  private final Link link;
  private final FrameMemory outbox;
  private final FrameMemory inbox;
  private final FrameMemory credit;
  private final FrameMemory header;
  private final RingWriter writer;
  private final RingReader reader;
  private final RingWriter.FrameVisitor gather = this::gather;
  private boolean awaitsCredit;

  // The records being written, and the end of the last frame among them.
  private long writeAddress;
  private int writeBytes;
  private long begun;
  private boolean runEnded;

  // The record being read. Its length is 0 until the header is whole.
  private int headerBytes;
  private int frameOffset;
  private int frameLength;
  private int frameBytes;

  FrameStream(Link link, int ringBytes, Arena arena) {
    this.link = link;
    outbox = new FrameMemory(LazyMemory.allocate(ringBytes, arena));
    inbox = new FrameMemory(LazyMemory.allocate(ringBytes, arena));
    credit = new FrameMemory(arena.allocate(HEADER_BYTES, 8));
    header = new FrameMemory(arena.allocate(HEADER_BYTES, 8));
    writer = new RingWriter(outbox.segment());
    reader = new RingReader(ringBytes);
  }

  MemorySegment outbox() {
    return outbox.segment();
  }

  MemorySegment inbox() {
    return inbox.segment();
  }

  long claim(int length) {
    long offset = writer.claim(length);
    awaitsCredit |= offset == Link.NO_ROOM;
    return offset;
  }

  /** Returns how much of the ring now waits to be written. */
  long commit() {
    writer.commit();
    return writer.committed() - begun;
  }

  /** Returns whether the credit cannot wait for the next frame. */
  boolean release(long position) {
    reader.release(position);
    return isCreditDue();
  }

  void forEachUnacknowledged(Link.FrameVisitor visitor) {
    writer.forEachUnacknowledged((offset, length, _) -> visitor.visit(outbox(), offset, length));
  }

  @Override
  public boolean write(TcpSocket socket) {
    while (writeBytes > 0 || startRecords()) {
      int written = socket.write(writeAddress, writeBytes);
      writeAddress += written;
      writeBytes -= written;
      if (writeBytes > 0) {
        return false;
      }
    }
    return true;
  }

  private boolean isCreditDue() {
    return reader.owedCredit() >= inbox.size() / 4;
  }

  private boolean startRecords() {
    for (runEnded = false; !runEnded && begun < writer.committed(); ) {
      writer.visitNext(begun, gather);
    }
    if (writeBytes == 0 && isCreditDue()) {
      credit.putInt(RELEASED, (int) reader.takeCredit());
      writeAddress = credit.segment().address();
      writeBytes = HEADER_BYTES;
    }
    return writeBytes > 0;
  }

  private void gather(long offset, int length, long position) {
    int record = (int) offset - HEADER_BYTES;
    runEnded = record == 0 && writeBytes > 0;
    if (!runEnded) {
      outbox.putInt(record + RELEASED, (int) reader.takeCredit());
      writeAddress = outbox().address() + record - writeBytes;
      writeBytes += HEADER_BYTES + padded(length);
      begun = position;
    }
  }

  @Override
  public int read(TcpSocket socket, PortListener listener) {
    long from =
        reader.position() + (frameLength == 0 ? headerBytes : frameBytes - padded(frameLength));
    int at = (int) from & (inbox.size() - 1);
    int room = (int) Math.min(inbox.size() - at, reader.freeUpTo() - from);
    if (room <= 0) {
      // Only a credit can come while the ring is full.
      headerBytes +=
          socket.read(header.segment().address() + headerBytes, HEADER_BYTES - headerBytes);
      return onHeaderBytes(listener) ? 1 : 0;
    }
    int end = at + socket.read(inbox().address() + at, Math.min(room, MOST_BYTES_READ));
    int steps = 0;
    for (; at < end; steps++) {
      at += frameLength == 0 ? takeHeader(at, end, listener) : takeFrame(at, end, listener);
    }
    return steps;
  }

  private int takeHeader(int at, int end, PortListener listener) {
    int taken = Math.min(end - at, HEADER_BYTES - headerBytes);
    header.put(headerBytes, inbox, at, taken);
    headerBytes += taken;
    onHeaderBytes(listener);
    return taken;
  }

  /** Returns whether the header was whole. */
  private boolean onHeaderBytes(PortListener listener) {
    if (headerBytes < HEADER_BYTES) {
      return false;
    }
    headerBytes = 0;
    takeCredit(header.getInt(RELEASED), listener);
    if (header.getInt(0) != 0) {
      expectFrame(header.getInt(0));
    }
    return true;
  }

  private void takeCredit(int lowHalf, PortListener listener) {
    int more = lowHalf - (int) writer.credited();
    long position = writer.credited() + more;
    if (position > begun || !writer.credit(position)) {
      throw new TransportException("the peer broke the protocol with a credit up to " + position);
    }
    if (awaitsCredit && more > 0) {
      awaitsCredit = false;
      listener.onRoom(link);
    }
  }

  private void expectFrame(int length) {
    long offset = reader.accept(length);
    if (offset == RingReader.OVERRUN) {
      throw new TransportException(
          "the peer broke the protocol with a frame of " + length + " bytes");
    }
    frameOffset = (int) offset;
    frameLength = length;
    frameBytes = 0;
  }

  private int takeFrame(int at, int end, PortListener listener) {
    int length = frameLength;
    int taken = Math.min(end - at, padded(length) - frameBytes);
    if (at != frameOffset + frameBytes) {
      inbox.put(frameOffset + frameBytes, inbox, at, taken);
    }
    frameBytes += taken;
    if (frameBytes == padded(length)) {
      frameLength = 0;
      listener.onFrame(link, frameOffset, length, reader.position());
    }
    return taken;
  }

  private static int padded(int length) {
    return BitUtil.align(length, Long.BYTES);
  }
}
