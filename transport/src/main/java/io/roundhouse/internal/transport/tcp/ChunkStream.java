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
 * A read takes the rest of one chunk and the next one's header. A diverted chunk takes calls of its
 * own, since a heap array cannot be one of several buffers.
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
  private final Slot[] posted;
  private int first;
  private int queued;
  private int written;

  // The chunk being read. No bytes are missing while its header is.
  private int headerBytes;
  private Slot slot;
  private int arrivedBytes;
  private int missingBytes;

  ChunkStream(Link link, SlotPool receiveSlots, BufferPair buffers, Arena arena) {
    this.link = link;
    this.receiveSlots = receiveSlots;
    this.buffers = buffers;
    incomingHeader = arena.allocate(HEADER_BYTES, 8);
    slot = receiveSlots.get(0);
    posted = new Slot[receiveSlots.size()];
    headers = arena.allocate((long) HEADER_BYTES * posted.length, 8);
  }

  /** The queue holds as many chunks as the port has staging slots. */
  void enqueue(Slot staged, int grantedSlot, int length) {
    if (queued == posted.length) {
      throw new IllegalStateException("a staging slot was posted again before it had been sent");
    }
    int index = (first + queued++) % posted.length;
    posted[index] = staged;
    headers.set(JAVA_INT, (long) index * HEADER_BYTES, grantedSlot);
    headers.set(JAVA_INT, (long) index * HEADER_BYTES + LENGTH_OFFSET, length);
  }

  @Override
  public boolean write(TcpSocket socket) {
    while (queued > 0) {
      long header = (long) first * HEADER_BYTES;
      int length = headers.get(JAVA_INT, header + LENGTH_OFFSET);
      writeFirst(socket, headers.address() + header, length);
      if (written < HEADER_BYTES + length) {
        return false;
      }
      written = 0;
      first = (first + 1) % posted.length;
      queued--;
    }
    return true;
  }

  private void writeFirst(TcpSocket socket, long header, int length) {
    MemorySegment array = posted[first].diversion();
    int inSlot = array == null ? length : Slot.HEAD_BYTES;
    if (written < HEADER_BYTES + inSlot) {
      int ofHeader = Math.min(written, HEADER_BYTES);
      int ofSlot = written - ofHeader;
      buffers.of(
          header + ofHeader,
          HEADER_BYTES - ofHeader,
          posted[first].memory().address() + ofSlot,
          inSlot - ofSlot);
      written += array == null ? socket.write(buffers) : socket.writePrefix(buffers);
    }
    if (array != null && written >= HEADER_BYTES + inSlot) {
      written += socket.write(array.asSlice(written - HEADER_BYTES - inSlot));
    }
  }

  @Override
  public int read(TcpSocket socket, PortListener listener) {
    boolean wasIdle = missingBytes == 0;
    int reads = readOnce(socket, listener);
    if (wasIdle && missingBytes > 0) {
      // A lone chunk has often come whole with its header.
      reads += readOnce(socket, listener);
    }
    return reads;
  }

  /** What the chunk that is being read still lacks. */
  int missingBytes() {
    return missingBytes;
  }

  private int readOnce(TcpSocket socket, PortListener listener) {
    MemorySegment array = arrivedBytes + missingBytes > Slot.HEAD_BYTES ? slot.diversion() : null;
    if (array == null || missingBytes == 0) {
      return readIntoSlot(socket, listener);
    }
    int before = arrivedBytes;
    if (arrivedBytes < Slot.HEAD_BYTES) {
      onPayload(
          socket.read(slot.memory().address() + arrivedBytes, Slot.HEAD_BYTES - arrivedBytes),
          listener);
    }
    if (arrivedBytes >= Slot.HEAD_BYTES) {
      onPayload(socket.read(array.asSlice(arrivedBytes - Slot.HEAD_BYTES, missingBytes)), listener);
    }
    return arrivedBytes > before ? 1 : 0;
  }

  private void onPayload(int bytes, PortListener listener) {
    arrivedBytes += bytes;
    missingBytes -= bytes;
    if (bytes > 0 && missingBytes == 0) {
      listener.onChunk(link, slot.index());
    }
  }

  private int readIntoSlot(TcpSocket socket, PortListener listener) {
    long payloadAddress = slot.memory().address() + arrivedBytes;
    long headerAddress = incomingHeader.address() + headerBytes;
    int bytes =
        socket.read(
            buffers.of(payloadAddress, missingBytes, headerAddress, HEADER_BYTES - headerBytes));
    int ofPayload = Math.min(bytes, missingBytes);
    onPayload(ofPayload, listener);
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
        || length > roomIn(receiveSlots.get(index))) {
      throw new TransportException(
          "the peer broke the protocol with a chunk of %d bytes for slot %d"
              .formatted(length, index));
    }
    slot = receiveSlots.get(index);
    arrivedBytes = 0;
    missingBytes = length;
  }

  private static long roomIn(Slot slot) {
    MemorySegment array = slot.diversion();
    return array == null ? slot.memory().byteSize() : Slot.HEAD_BYTES + array.byteSize();
  }
}
