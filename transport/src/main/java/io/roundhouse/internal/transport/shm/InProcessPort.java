package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.config.Settings;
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
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A rank's end of the memory that ranks in one JVM share. The garbage collector frees it, so a peer
 * that writes late harms nothing. A slot has no memory until it is first used.
 */
final class InProcessPort implements Port {
  /** Two cache lines, since processors prefetch lines in pairs. */
  private static final int ALIGNMENT = 128;

  /** An offer holds only numbers, so the open ends are found here by theirs. */
  private static final Map<Long, Offered> OFFERED = new ConcurrentHashMap<>();

  private static final AtomicLong OFFERS = new AtomicLong();

  private final PortAddress address;
  private final Layout layout;
  private final ShmLinks links;
  private final SlotPool receiveSlots;
  private final MemorySegment armedFlag = allocate(ALIGNMENT);
  private final Doorbell doorbell = newDoorbell();
  private final InProcessPanels panels;
  private volatile Runnable wake = () -> {};

  InProcessPort(String jvm, PortOptions options) {
    address = new PortAddress(Settings.IN_PROCESS, Settings.IN_PROCESS, jvm, true, true);
    layout = new Layout(options.ringBytes(), options.slotBytes(), options.slots());
    links = new ShmLinks(options.maxFrameBytes());
    panels = new InProcessPanels(links);
    receiveSlots = slots(options.slots());
  }

  @Override
  public PortAddress address() {
    return address;
  }

  @Override
  public Link createLink(int peer, long epoch) {
    LinkEnd end =
        new LinkEnd(
            layout, allocate(layout.shuttlesOffset()), receiveSlots, slots(1), MemorySegment.NULL);
    Offered offered = new Offered(OFFERS.incrementAndGet(), peer, end, this);
    Link link = links.add(peer, epoch, end, offered);
    OFFERED.put(offered.number, offered);
    return link;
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
    wake = sleeper::wake;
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
  }

  @Override
  public Panels panels() {
    return panels;
  }

  void close() {
    links.close();
    panels.close();
  }

  /**
   * Each peer gets its own, since an object that two ranks read may lie beside one that is written.
   */
  private Doorbell newDoorbell() {
    return new Doorbell(armedFlag, () -> wake.run());
  }

  private SlotPool slots(int count) {
    int bytes = layout.slotBytes();
    return new SlotPool(count, _ -> allocate(bytes));
  }

  private static MemorySegment allocate(long bytes) {
    return Arena.ofAuto().allocate(bytes, ALIGNMENT);
  }

  private record Offered(long number, int peer, LinkEnd end, InProcessPort port)
      implements Sharing {
    @Override
    public LinkOffer offer() {
      return new LinkOffer(List.of(number), List.of());
    }

    @Override
    public Peer reach(LinkOffer theirs) {
      Offered other = OFFERED.get(theirs.words().getFirst());
      if (other == null) {
        throw new TransportException("rank " + peer + " has closed its end of the link");
      }
      end.layout().requireFits(other.end.layout(), peer);
      return new Peer(other.end, other.port.newDoorbell(), null, () -> {});
    }

    @Override
    public void withdraw() {
      OFFERED.remove(number);
    }
  }
}
