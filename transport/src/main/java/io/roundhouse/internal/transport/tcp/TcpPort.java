package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.BufferPair;
import io.roundhouse.internal.transport.os.LazyMemory;
import io.roundhouse.internal.transport.os.Subnet;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One network interface: its listener, its staging pools and its links. */
final class TcpPort implements Port {
  private static final int READ_AHEAD_BYTES = 32 * 1024;

  /** Up to so many links, trying each for frames is quicker than asking epoll first. */
  private static final int FEW_LINKS = 2;

  /** How often epoll is asked while nothing but frames is expected. */
  private static final int POLLS_PER_SWEEP = 32;

  private static final int POLLS_PER_SWEEP_WITHOUT_LINKS = 1024;

  private final PortOptions options;
  private final Subnet subnet;
  private final PortAddress address;
  private final InetSocketAddress advertised;
  private final Arena arena = Arena.ofShared();
  private final Sockets sockets = new Sockets();
  private final Acceptor acceptor;
  private final SlotPool sendSlots;
  private final SlotPool receiveSlots;
  private final MemorySegment readAhead;
  private final BufferPair buffers;
  private final Int2ObjectHashMap<TcpLink> linksByPeer = new Int2ObjectHashMap<>();

  /** Those that have neither failed nor been closed. */
  private final List<TcpLink> live = new ArrayList<>();

  private final List<TcpLink> failing = new ArrayList<>();
  private int pollsUntilSweep;
  private boolean justArmed;

  TcpPort(HostInterface hostInterface, ListenAddress listen, PortOptions options) {
    this.options = options;
    subnet = hostInterface.subnetFor(listen.bind());
    String name = hostInterface.name();
    address =
        new PortAddress(
            TcpTransport.NAME,
            name,
            subnet.block(),
            hostInterface.loopback(),
            /* remoteMemory= */ false);
    try {
      acceptor = new Acceptor(this, sockets, listen);
    } catch (TransportException e) {
      sockets.close();
      throw e;
    }
    advertised = new InetSocketAddress(listen.advertised(), acceptor.localPort());
    acceptor.open();
    long poolBytes = (long) options.slots() * options.slotBytes();
    try {
      sendSlots = new SlotPool(LazyMemory.allocate(poolBytes, arena), options.slotBytes());
      receiveSlots = new SlotPool(LazyMemory.allocate(poolBytes, arena), options.slotBytes());
      readAhead = arena.allocate(READ_AHEAD_BYTES, 64);
      buffers = new BufferPair(arena);
    } catch (OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  @Override
  public PortAddress address() {
    return address;
  }

  @Override
  public Link createLink(int peer, long epoch) {
    if (linksByPeer.containsKey(Objects.checkIndex(peer, options.ranks()))) {
      throw new IllegalStateException("a link to rank " + peer + " is already open");
    }
    TcpOffer offer =
        new TcpOffer(epoch, options.ringBytes(), options.slotBytes(), options.slots(), advertised);
    TcpLink link = new TcpLink(this, peer, offer);
    linksByPeer.put(peer, link);
    live.add(link);
    return link;
  }

  @Override
  public int poll(PortListener listener) {
    // The wake descriptor is level-triggered, so there is no race for this poll to close.
    int done = justArmed ? 0 : pollSockets(listener);
    justArmed = false;
    return failing.isEmpty() ? done : done + failing.getFirst().reportFailure(listener);
  }

  private int pollSockets(PortListener listener) {
    if (--pollsUntilSweep < 0 || !expectsOnlyFewFrames()) {
      pollsUntilSweep = live.isEmpty() ? POLLS_PER_SWEEP_WITHOUT_LINKS : POLLS_PER_SWEEP;
      acceptor.dropOverdue();
      return sockets.poll(listener);
    }
    int done = 0;
    for (int index = 0; index < live.size(); index++) {
      done += live.get(index).readFrames(listener);
    }
    return done;
  }

  /** Chunks come only to slots that the rail has taken and granted. */
  private boolean expectsOnlyFewFrames() {
    if (live.size() > FEW_LINKS || receiveSlots.anyTaken() || sockets.anyAwaitsRoom()) {
      return false;
    }
    for (int index = 0; index < live.size(); index++) {
      if (live.get(index).isIncomplete()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void wakeWith(Sleeper sleeper) {
    sleeper.watch(sockets.descriptor());
  }

  @Override
  public void arm() {
    justArmed = true;
    pollsUntilSweep = 0;
  }

  @Override
  public void disarm() {
    justArmed = false;
    pollsUntilSweep = 0;
  }

  @Override
  public SlotPool receiveSlots() {
    return receiveSlots;
  }

  TcpSocket dial(InetSocketAddress target) {
    return TcpSocket.dial(target, subnet.contains(target.getAddress()) ? subnet.address() : null);
  }

  void expectCalls() {
    acceptor.open();
  }

  @Nullable TcpLink linkTo(int peer) {
    return linksByPeer.get(peer);
  }

  void failIncompleteLinks(String cause) {
    live.stream()
        .filter(TcpLink::isIncomplete)
        .forEach(link -> link.fail(cause, /* locally= */ true));
  }

  void noteFailing(TcpLink link) {
    failing.add(link);
  }

  void noteSilent(TcpLink link) {
    failing.remove(link);
    live.remove(link);
  }

  void forget(TcpLink link) {
    linksByPeer.remove(link.peer(), link);
  }

  void close() {
    if (arena.scope().isAlive()) {
      List.copyOf(live).forEach(TcpLink::close);
      acceptor.close();
      sockets.close();
      arena.close();
    }
  }

  PortOptions options() {
    return options;
  }

  Sockets sockets() {
    return sockets;
  }

  SlotPool sendSlots() {
    return sendSlots;
  }

  MemorySegment readAhead() {
    return readAhead;
  }

  BufferPair buffers() {
    return buffers;
  }
}
