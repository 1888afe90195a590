package io.roundhouse.internal.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.BufferPair;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Chunks, written from their staging slots and read straight into the granted ones.
 *
 * <pre>
 * | slot (4) | length (4) | bytes ... |
 * </pre>
 *
 * A read takes the rest of one chunk and the next one's header. The socket is then readable only
 * once that chunk is whole, so a steady stream costs one wake-up and one read a chunk.
 */
final class ChunkStream implements SocketStream {
  private static final int HEADER_BYTES = 8;
  private static final long LENGTH_OFFSET = Integer.BYTES;

  private final Link link;
  private final SlotPool receiveSlots;
  private final BufferPair buffers;
  private final MemorySegment incomingHeader;

  // A circular queue of the posted chunks, and how much of the first has been written.
  private final MemorySegment headers;
  private final long[] addresses;
  private int first;
  private int queued;
  private int written;

  // The chunk being read. No bytes are missing while its header is.
  private int headerBytes;
  private int slot;
  private long readAddress;
  private int missingBytes;
  private int readableFrom = 1;

  ChunkStream(Link link, SlotPool receiveSlots, BufferPair buffers, Arena arena) {
    this.link = link;
    this.receiveSlots = receiveSlots;
    this.buffers = buffers;
    incomingHeader = arena.allocate(HEADER_BYTES, 8);
    addresses = new long[receiveSlots.size()];
    headers = arena.allocate((long) HEADER_BYTES * addresses.length, 8);
  }

  /** The queue holds as many chunks as the port has staging slots. */
  void enqueue(Slot staged, int grantedSlot, int length) {
    if (queued == addresses.length) {
      throw new IllegalStateException("a staging slot was posted again before it had been sent");
    }
    int index = (first + queued++) % addresses.length;
    addresses[index] = staged.memory().address();
    headers.set(JAVA_INT, (long) index * HEADER_BYTES, grantedSlot);
    headers.set(JAVA_INT, (long) index * HEADER_BYTES + LENGTH_OFFSET, length);
  }

  @Override
  public boolean write(TcpSocket socket) {
    while (queued > 0) {
      long header = (long) first * HEADER_BYTES;
      int length = headers.get(JAVA_INT, header + LENGTH_OFFSET);
      int ofHeader = Math.min(written, HEADER_BYTES);
      int ofPayload = written - ofHeader;
      written +=
          socket.write(
              buffers.of(
                  headers.address() + header + ofHeader,
                  HEADER_BYTES - ofHeader,
                  addresses[first] + ofPayload,
                  length - ofPayload));
      if (written < HEADER_BYTES + length) {
        return false;
      }
      written = 0;
      first = (first + 1) % addresses.length;
      queued--;
    }
    return true;
  }

  @Override
  public int read(TcpSocket socket, PortListener listener) {
    boolean wasIdle = missingBytes == 0;
    int reads = readOnce(socket, listener);
    if (wasIdle && missingBytes > 0) {
      // A lone chunk has often come whole with its header.
      reads += readOnce(socket, listener);
    }
    int wanted = Math.max(1, missingBytes);
    if (wanted != readableFrom) {
      readableFrom = wanted;
      socket.setReadableFrom(wanted);
    }
    return reads;
  }

  private int readOnce(TcpSocket socket, PortListener listener) {
    long headerAddress = incomingHeader.address() + headerBytes;
    int bytes =
        socket.read(
            buffers.of(readAddress, missingBytes, headerAddress, HEADER_BYTES - headerBytes));
    int ofPayload = Math.min(bytes, missingBytes);
    readAddress += ofPayload;
    missingBytes -= ofPayload;
    if (ofPayload > 0 && missingBytes == 0) {
      listener.onChunk(link, slot);
    }
    headerBytes += bytes - ofPayload;
    if (headerBytes == HEADER_BYTES) {
      headerBytes = 0;
      expect(incomingHeader.get(JAVA_INT, 0), incomingHeader.get(JAVA_INT, LENGTH_OFFSET));
    }
    return bytes > 0 ? 1 : 0;
  }

  private void expect(int index, int length) {
    if (index < 0
        || index >= receiveSlots.size()
        || length < 1
        || length > receiveSlots.get(index).memory().byteSize()) {
      throw new TransportException(
          "the peer broke the protocol with a chunk of %d bytes for slot %d"
              .formatted(length, index));
    }
    slot = index;
    readAddress = receiveSlots.get(index).memory().address();
    missingBytes = length;
  }
}
