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
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/** One network interface: its listener, its staging pools and its links. */
final class TcpPort implements Port {

  /** Up to so many links, trying each is quicker than asking epoll first. */
  private static final int FEW_LINKS = 2;

  /** How often epoll is asked all the same. */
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

  private final BufferPair buffers;
  private final Int2ObjectHashMap<TcpLink> linksByPeer = new Int2ObjectHashMap<>();

  /** Those that have neither failed nor been closed. */
  private final List<TcpLink> live = new ArrayList<>();

  private final List<TcpLink> failing = new ArrayList<>();
  private final Bursts bursts = new Bursts(SystemNanoClock.INSTANCE);

  /** The links with frames that wait for the next poll. */
  private final ArrayDeque<TcpLink> holding = new ArrayDeque<>();

  private long polls;
  private boolean armed;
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
    polls++;
    writeHeldFrames();
    // The wake descriptor is level-triggered, so there is no race for this poll to close.
    int done = justArmed ? 0 : pollSockets(listener);
    justArmed = false;
    return failing.isEmpty() ? done : done + failing.getFirst().reportFailure(listener);
  }

  private int pollSockets(PortListener listener) {
    if (--pollsUntilSweep < 0 || !hasFewLinks()) {
      pollsUntilSweep = live.isEmpty() ? POLLS_PER_SWEEP_WITHOUT_LINKS : POLLS_PER_SWEEP;
      acceptor.dropOverdue();
      return sockets.poll(listener);
    }
    // Chunks come only to slots that the rail has taken and granted.
    boolean expectsChunks = receiveSlots.anyTaken() || sockets.anyAwaitsRoom();
    int done = 0;
    for (int index = 0; index < live.size(); index++) {
      done += live.get(index).attend(listener, expectsChunks);
    }
    return done;
  }

  private boolean hasFewLinks() {
    if (live.size() > FEW_LINKS) {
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
    writeHeldFrames();
    if (receiveSlots.anyTaken()) {
      live.forEach(TcpLink::beforeSleep);
    }
    armed = true;
    justArmed = true;
    pollsUntilSweep = 0;
  }

  @Override
  public void disarm() {
    armed = false;
    justArmed = false;
    pollsUntilSweep = 0;
  }

  @Override
  public SlotPool receiveSlots() {
    return receiveSlots;
  }

  /** Writes a link's new frame, or leaves it for the next poll, which an armed port may not get. */
  void onPosted(TcpLink link, long unwrittenBytes) {
    boolean isFirst = link.postedAtPoll != polls;
    link.postedAtPoll = polls;
    if (!link.holdsFrames) {
      link.holdsFrames = true;
      holding.addLast(link);
    }
    if (isFirst || armed || !bursts.mayWait(unwrittenBytes)) {
      writeHeldFrames();
      bursts.onWritten();
    }
  }

  private void writeHeldFrames() {
    bursts.onFlushing();
    for (TcpLink link; (link = holding.pollFirst()) != null; ) {
      link.holdsFrames = false;
      link.writeFrames();
    }
  }

  TcpSocket dial(InetSocketAddress target) {
    InetAddress source = subnet.contains(target.getAddress()) ? subnet.address() : null;
    return TcpSocket.dial(target, source);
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

  BufferPair buffers() {
    return buffers;
  }
}
