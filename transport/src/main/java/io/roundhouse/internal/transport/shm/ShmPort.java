package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.ArrayUtil;

/**
 * A rank's end of shared memory. All its links offer the same memory file and doorbell, so a link
 * keeps only the two descriptors of its peer.
 */
final class ShmPort implements Port {
  private static final PortAddress ADDRESS =
      new PortAddress(ShmTransport.NAME, ShmTransport.NAME, ShmTransport.NAME, true, true);

  /** So that memory does not grow with the ranks on a host. */
  private static final int MOST_LINKS_WITH_SHUTTLES = 6;

  private final int maxFrameBytes;
  private final Layout layout;
  private final List<MemorySegment> mappings = new ArrayList<>();
  private final MemoryFile file;
  private final SlotPool receiveSlots;
  private final Doorbell doorbell;
  private ShmLink[] links = {};

  private int linksWithShuttles;
  private boolean closed;

  ShmPort(PortOptions options) {
    maxFrameBytes = options.maxFrameBytes();
    layout = new Layout(options.ringBytes(), options.slotBytes(), options.slots());
    file = new MemoryFile("roundhouse-rank-" + options.rank());
    try {
      MemorySegment portArea =
          map(file.descriptor(), file.reserve(layout.portAreaBytes()), layout.portAreaBytes());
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
    long offset = file.reserve(layout.linkAreaBytes());
    MemorySegment area = map(file.descriptor(), offset, layout.linkAreaBytes());
    ShmOffer offer = new ShmOffer(epoch, layout, offset, file.descriptor(), doorbell.descriptor());
    ShmLink link = new ShmLink(this, peer, offer, area, maxFrameBytes);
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

  boolean mayLaunchShuttles() {
    return linksWithShuttles++ < MOST_LINKS_WITH_SHUTTLES;
  }

  MemoryFile file() {
    return file;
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

  private void freeMemory() {
    mappings.forEach(SharedMemory::unmap);
    file.close();
  }
}
