package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.Panels;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A rank's end of shared memory. All its links offer the same memory file and doorbell, so a link
 * keeps only the two descriptors of its peer.
 */
final class ShmPort implements Port {
  private static final PortAddress ADDRESS =
      new PortAddress(ShmTransport.NAME, ShmTransport.NAME, ShmTransport.NAME, true, true);

  private final ShmLinks links;
  private final Layout layout;
  private final List<MemorySegment> mappings = new ArrayList<>();
  private final MemoryFile file;
  private final SlotPool receiveSlots;
  private final Doorbell doorbell;
  private final EventFd event;
  private final ShmPanels panels;
  private boolean closed;

  ShmPort(PortOptions options) {

    links = new ShmLinks(options.maxFrameBytes());
    layout = new Layout(options.ringBytes(), options.slotBytes(), options.slots());
    file = new MemoryFile("roundhouse-rank-" + options.rank());
    panels = new ShmPanels(file, links);
    try {
      MemorySegment portArea =
          map(file.descriptor(), file.reserve(layout.portAreaBytes()), layout.portAreaBytes());
      receiveSlots = layout.slotPool(portArea);
      event = new EventFd();
      doorbell = new Doorbell(layout.armedFlag(portArea), event::signal);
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
    long offset = file.reserve(layout.linkAreaBytes());
    MemorySegment area = map(file.descriptor(), offset, layout.linkAreaBytes());
    ShmOffer offer = new ShmOffer(epoch, layout, offset, file.descriptor(), event.descriptor());
    return links.add(
        peer,
        epoch,
        layout.end(area, receiveSlots),
        new Sharing() {
          @Override
          public LinkOffer offer() {
            return offer.encode();
          }

          @Override
          public Peer reach(LinkOffer remote) {
            ShmOffer theirs = ShmOffer.decode(remote);
            offer.requireFits(theirs, peer);
            return mapPeer(theirs);
          }
        });
  }

  private Sharing.Peer mapPeer(ShmOffer theirs) {
    Layout places = theirs.layout();
    MemorySegment portArea = map(theirs.memoryFile(), 0, places.portAreaBytes());
    MemorySegment linkArea =
        map(theirs.memoryFile(), theirs.linkAreaOffset(), places.linkAreaBytes());
    PeerMemory memory = new PeerMemory(theirs.memoryFile(), places.closedFlag(linkArea));
    EventFd bell;
    try {
      bell = EventFd.duplicateOf(theirs.doorbell());
    } catch (TransportException e) {
      memory.close();
      throw e;
    }
    return new Sharing.Peer(
        places.end(linkArea, places.slotPool(portArea)),
        new Doorbell(places.armedFlag(portArea), bell::signal),
        memory,
        () -> {
          memory.close();
          bell.close();
        });
  }

  @Override
  public SlotPool receiveSlots() {
    return receiveSlots;
  }

  @Override
  public int poll(PortListener listener) {
    return links.poll(listener);
  }

  @Override
  public void wakeWith(Sleeper sleeper) {
    sleeper.watch(event.descriptor());
  }

  @Override
  public void arm() {
    links.armed = true;
    doorbell.arm();
  }

  @Override
  public void disarm() {
    links.armed = false;
    doorbell.disarm();
    // Even if the flag was still set: a ring meant for an earlier sleep may have landed late.
    event.clear();
  }

  @Override
  public Panels panels() {
    return panels;
  }

  /** Maps part of a memory file until this port closes. */
  private MemorySegment map(int file, long offset, long bytes) {
    MemorySegment mapping = SharedMemory.map(file, offset, bytes);
    mappings.add(mapping);
    return mapping;
  }

  MemoryFile file() {
    return file;
  }

  void close() {
    if (closed) {
      return;
    }
    closed = true;
    links.close();
    event.close();
    freeMemory();
  }

  private void freeMemory() {
    panels.close();
    mappings.forEach(SharedMemory::unmap);
    file.close();
  }
}
