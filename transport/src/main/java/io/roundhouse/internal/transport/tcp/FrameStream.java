package io.roundhouse.internal.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.TcpSocket;
import io.roundhouse.internal.transport.ring.RingReader;
import io.roundhouse.internal.transport.ring.RingWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Frames and credits. A frame is written from the mirror ring, with the header that it has there.
 *
 * <pre>
 * frame    | length (4) | unused (4) | bytes ... |
 * credit   | 0 (4)      | the released position's low half (4) |
 * </pre>
 */
final class FrameStream implements SocketStream {
  private static final int HEADER_BYTES = RingWriter.HEADER_BYTES;
  private static final long POSITION_OFFSET = Integer.BYTES;

  private final Link link;
  private final MemorySegment readAhead;
  private final MemorySegment outbox;
  private final MemorySegment inbox;
  private final MemorySegment credit;
  private final MemorySegment header;
  private final RingWriter writer;
  private final RingReader reader;
  private final RingWriter.FrameVisitor startFrame = this::startFrame;
  private boolean awaitsCredit;

  // The record being written, and the end of the last frame that was begun.
  private long writeAddress;
  private int writeBytes;
  private long begun;

  // The record being read. Its length is 0 until the header is whole.
  private int headerBytes;
  private long frameOffset;
  private int frameLength;
  private int frameBytes;

  /** The read-ahead buffer is shared by the port's links, so each read empties it. */
  FrameStream(Link link, int ringBytes, MemorySegment readAhead, Arena arena) {
    this.link = link;
    this.readAhead = readAhead;
    outbox = arena.allocate(ringBytes, 64);
    inbox = arena.allocate(ringBytes, 64);
    credit = arena.allocate(HEADER_BYTES, 8);
    header = arena.allocate(HEADER_BYTES, 8);
    writer = new RingWriter(outbox);
    reader = new RingReader(ringBytes);
  }

  MemorySegment outbox() {
    return outbox;
  }

  MemorySegment inbox() {
    return inbox;
  }

  long claim(int length) {
    long offset = writer.claim(length);
    awaitsCredit |= offset == Link.NO_ROOM;
    return offset;
  }

  void commit() {
    writer.commit();
  }

  void release(long position) {
    reader.release(position);
  }

  void forEachUnacknowledged(Link.FrameVisitor visitor) {
    writer.forEachUnacknowledged((offset, length, _) -> visitor.visit(outbox, offset, length));
  }

  @Override
  public boolean write(TcpSocket socket) {
    while (writeBytes > 0 || startRecord()) {
      int written = socket.write(writeAddress, writeBytes);
      writeAddress += written;
      writeBytes -= written;
      if (writeBytes > 0) {
        return false;
      }
    }
    return true;
  }

  private boolean startRecord() {
    if (reader.owesCredit()) {
      credit.set(JAVA_INT, POSITION_OFFSET, (int) reader.takeCredit());
      writeAddress = credit.address();
      writeBytes = HEADER_BYTES;
    } else if (begun < writer.committed()) {
      writer.visitNext(begun, startFrame);
    }
    return writeBytes > 0;
  }

  private void startFrame(long offset, int length, long position) {
    writeAddress = outbox.address() + offset - HEADER_BYTES;
    writeBytes = HEADER_BYTES + length;
    begun = position;
  }

  @Override
  public int read(TcpSocket socket, PortListener listener) {
    int end = socket.read(readAhead.address(), (int) readAhead.byteSize());
    int steps = 0;
    for (int at = 0; at < end; steps++) {
      at += frameLength == 0 ? takeHeader(at, end, listener) : takeFrame(at, end, listener);
    }
    return steps;
  }

  private int takeHeader(int at, int end, PortListener listener) {
    int taken = Math.min(end - at, HEADER_BYTES - headerBytes);
    MemorySegment.copy(readAhead, at, header, headerBytes, taken);
    headerBytes += taken;
    if (headerBytes == HEADER_BYTES) {
      headerBytes = 0;
      int length = header.get(JAVA_INT, 0);
      if (length == 0) {
        takeCredit(header.get(JAVA_INT, POSITION_OFFSET), listener);
      } else {
        expectFrame(length);
      }
    }
    return taken;
  }

  private void takeCredit(int lowHalf, PortListener listener) {
    long position = writer.credited() + (lowHalf - (int) writer.credited());
    if (position > begun || !writer.credit(position)) {
      throw new TransportException("the peer broke the protocol with a credit up to " + position);
    }
    if (awaitsCredit) {
      awaitsCredit = false;
      listener.onRoom(link);
    }
  }

  private void expectFrame(int length) {
    frameOffset = reader.accept(length);
    if (frameOffset == RingReader.OVERRUN) {
      throw new TransportException(
          "the peer broke the protocol with a frame of " + length + " bytes");
    }
    frameLength = length;
    frameBytes = 0;
  }

  private int takeFrame(int at, int end, PortListener listener) {
    int taken = Math.min(end - at, frameLength - frameBytes);
    MemorySegment.copy(readAhead, at, inbox, frameOffset + frameBytes, taken);
    frameBytes += taken;
    if (frameBytes == frameLength) {
      frameLength = 0;
      listener.onFrame(link, frameOffset, frameBytes, reader.position());
    }
    return taken;
  }
}
