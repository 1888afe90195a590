package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.collections.ArrayUtil;

/**
 * A rank's end of shared memory. All its links offer the same memory file and doorbell, so the only
 * descriptor that a link keeps is its peer's doorbell.
 */
final class ShmPort implements Port {
  private static final PortAddress ADDRESS =
      new PortAddress(ShmTransport.NAME, ShmTransport.NAME, ShmTransport.NAME, true, 0);

  private final int maxFrameBytes;
  private final Layout layout;
  private final List<MemorySegment> mappings = new ArrayList<>();
  private final int memoryFile;
  private final SlotPool receiveSlots;
  private final Doorbell doorbell;
  private ShmLink[] links = {};
  private long fileBytes;
  private boolean closed;

  ShmPort(PortOptions options) {
    maxFrameBytes = options.maxFrameBytes();
    layout = new Layout(options.ringBytes(), options.slotBytes(), options.slots());
    memoryFile = SharedMemory.create("roundhouse-rank-" + options.rank());
    try {
      MemorySegment portArea = append(layout.portAreaBytes());
      receiveSlots = layout.slotPool(portArea);
      doorbell = new Doorbell(layout.armedFlag(portArea), new EventFd());
    } catch (RuntimeException e) {
      freeMemory();
      throw e;
    }
  }

  @Override
  public PortAddress address() {
    return ADDRESS;
  }

  @Override
  public Link createLink(int peer, long epoch) {
    for (ShmLink link : links) {
      if (link.peer() == peer) {
        throw new IllegalStateException("a link to rank " + peer + " is already open");
      }
    }
    ShmOffer offer = new ShmOffer(epoch, layout, fileBytes, memoryFile, doorbell.descriptor());
    ShmLink link = new ShmLink(this, peer, offer, append(layout.linkAreaBytes()), maxFrameBytes);
    links = Arrays.copyOf(links, links.length + 1);
    links[links.length - 1] = link;
    return link;
  }

  @Override
  public SlotPool receiveSlots() {
    return receiveSlots;
  }

  @Override
  public int poll(PortListener listener) {
    int events = 0;
    for (ShmLink link : links) {
      events += link.poll(listener);
    }
    return events;
  }

  @Override
  public int wakeDescriptor() {
    return doorbell.descriptor();
  }

  @Override
  public void arm() {
    doorbell.arm();
  }

  @Override
  public void disarm() {
    doorbell.disarm();
  }

  /** Maps part of a memory file until this port closes. */
  MemorySegment map(int file, long offset, long bytes) {
    MemorySegment mapping = SharedMemory.map(file, offset, bytes);
    mappings.add(mapping);
    return mapping;
  }

  void forget(ShmLink link) {
    links = ArrayUtil.remove(links, link);
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    for (ShmLink link : links) {
      link.close();
    }
    doorbell.close();
    freeMemory();
  }

  private MemorySegment append(long bytes) {
    long offset = fileBytes;
    fileBytes = BitUtil.align(offset + bytes, SharedMemory.MAP_ALIGNMENT);
    SharedMemory.resize(memoryFile, fileBytes);
    return map(memoryFile, offset, bytes);
  }

  private void freeMemory() {
    mappings.forEach(SharedMemory::unmap);
    Descriptors.close(memoryFile);
  }
}
