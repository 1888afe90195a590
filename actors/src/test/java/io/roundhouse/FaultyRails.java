package io.roundhouse;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import io.roundhouse.internal.wire.Frames;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Rails rail0, rail1, ... on loopback TCP, whose arrivals a test can count, drop or break off. */
final class FaultyRails implements Transport {
  enum Condition {
    WORKING,
    SILENT,
    BROKEN
  }

  private final TcpTransport tcp = new TcpTransport();
  private final PortReport loopback =
      tcp.survey().ports().stream().filter(PortReport::loopback).findFirst().orElseThrow();
  private final AtomicIntegerArray conditions;
  private final AtomicLongArray chunks;
  private volatile int firstRefusing;
  private final AtomicInteger broken = new AtomicInteger();
  private final Map<Integer, Runnable> refusals = new ConcurrentHashMap<>();
  private volatile BiPredicate<Integer, Integer> split = (_, _) -> false;
  private final AtomicInteger breakAtAdvertisement = new AtomicInteger();
  private final Map<List<Integer>, Boolean> live = new ConcurrentHashMap<>();

  private final String transport;

  FaultyRails(int rails) {
    this("tcp", rails);
  }

  FaultyRails(String transport, int rails) {
    this.transport = transport;
    conditions = new AtomicIntegerArray(rails);
    chunks = new AtomicLongArray(rails);
  }

  void set(int rail, Condition condition) {
    conditions.set(rail, condition.ordinal());
  }

  /** Drops all that one rank sends to another, for as long as the test says so. */
  void split(BiPredicate<Integer, Integer> fromTo) {
    split = fromTo;
  }

  /** Has a rank fail to make any link. */
  void refuseLinks(int rank, Runnable thrower) {
    refusals.put(rank, thrower);
  }

  void refuseLinksFromRail(int rail) {
    firstRefusing = rail;
  }

  /** How many links a broken rail has failed. */
  int broken() {
    return broken.get();
  }

  /** Breaks the link on which the nth advertisement from now arrives, and loses that frame. */
  void breakAtAdvertisement(int nth) {
    breakAtAdvertisement.set(nth);
  }

  boolean hasBrokenAtAdvertisement() {
    return breakAtAdvertisement.get() <= 0;
  }

  /** How many ends of the rail's links have heard their peer since they were last made or cut. */
  long liveLinkEnds(int rail) {
    return live.entrySet().stream()
        .filter(end -> end.getKey().getFirst() == rail && end.getValue())
        .count();
  }

  /** How many chunks the rail has delivered, to all ranks together. */
  long chunks(int rail) {
    return chunks.get(rail);
  }

  @Override
  public String name() {
    return transport;
  }

  @Override
  public Survey survey() {
    return new Survey(
        IntStream.range(0, conditions.length())
            .mapToObj(rail -> "rail" + rail)
            .map(
                name ->
                    new PortReport(
                        name, name, loopback.addresses(), List.of(), Optional.empty(), -1, false))
            .toList(),
        Optional.empty());
  }

  @Override
  public Device open(List<PortReport> ports, PortOptions options) {
    return new Rail(ports.getFirst().name(), options.rank(), tcp.open(List.of(loopback), options));
  }

  private final class Rail implements Device, Port, PortListener {
    private final String name;
    private final int index;
    private final int rank;
    private final Device device;
    private final Port port;
    private final Set<Link> dead = Collections.newSetFromMap(new IdentityHashMap<>());
    private PortListener listener;

    Rail(String name, int rank, Device device) {
      this.rank = rank;
      this.name = name;
      this.device = device;
      index = Integer.parseInt(name.substring("rail".length()));
      port = device.ports().getFirst();
    }

    /** A link that has dropped anything never delivers again, as if it were stuck there. */
    private boolean delivers(Link link) {
      Condition condition = Condition.values()[conditions.get(index)];
      if (condition != Condition.WORKING && dead.add(link) && condition == Condition.BROKEN) {
        broken.incrementAndGet();
        listener.onFailure(link, "the test broke it");
      }
      if (split.test(link.peer(), rank)) {
        dead.add(link);
      }
      live.put(List.of(index, rank, link.peer()), !dead.contains(link));
      return !dead.contains(link);
    }

    @Override
    public void onFrame(Link link, long offset, int length, long position) {
      if (link.inbox().get(ValueLayout.JAVA_BYTE, offset) == Frames.ADVERTISEMENT
          && breakAtAdvertisement.decrementAndGet() == 0
          && dead.add(link)) {
        listener.onFailure(link, "the test broke it");
      }
      if (delivers(link)) {
        listener.onFrame(link, offset, length, position);
      }
    }

    @Override
    public void onRead(Link link) {
      throw new AssertionError("no read was posted");
    }

    @Override
    public void onChunk(Link link, int slot) {
      if (delivers(link)) {
        chunks.incrementAndGet(index);
        listener.onChunk(link, slot);
      }
    }

    @Override
    public void onRoom(Link link) {
      listener.onRoom(link);
    }

    @Override
    public void onFailure(Link link, String cause) {
      if (delivers(link)) {
        listener.onFailure(link, cause);
      }
    }

    @Override
    public int poll(PortListener real) {
      listener = real;
      return port.poll(this);
    }

    @Override
    public PortAddress address() {
      return new PortAddress(transport, name, name, false, false);
    }

    @Override
    public Link createLink(int peer, long epoch) {
      if (index >= firstRefusing) {
        refusals.getOrDefault(rank, () -> {}).run();
      }
      live.put(List.of(index, rank, peer), false);
      return port.createLink(peer, epoch);
    }

    @Override
    public SlotPool receiveSlots() {
      return port.receiveSlots();
    }

    @Override
    public void wakeWith(Sleeper sleeper) {
      port.wakeWith(sleeper);
    }

    @Override
    public void arm() {
      port.arm();
    }

    @Override
    public void disarm() {
      port.disarm();
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public List<Port> ports() {
      return List.of(this);
    }

    @Override
    public void close() {
      device.close();
    }
  }
}
