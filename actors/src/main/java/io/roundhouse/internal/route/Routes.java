package io.roundhouse.internal.route;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All routes to one peer, and the numbered frames that wait for one to come up. */
public final class Routes {
  private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

  /** 1 Gbit/s, which a rail is taken to carry where its rate is not known. */
  private static final double SLOW_BYTES_PER_NANO = 0.125;

  public final int peer;

  /** Those in use, and those of the other transport. */
  public final List<Route> withReserve;

  private List<Route> all;
  private boolean undecided;

  /** Whether there has been traffic since the routes were last pinged. */
  boolean active;

  long unheardNanos;

  private final Striper striper;
  private @Nullable Route only;
  private final List<OutgoingFrame> unrouted = new ArrayList<>(0);

  public Routes(int peer, List<Route> withReserve, Striper striper) {
    this.peer = peer;
    this.withReserve = withReserve;
    this.striper = striper;
    all = new ArrayList<>(withReserve.size());
    for (Route route : withReserve) {
      if (!route.pair.isReserve()) {
        all.add(route);
      }
    }
    undecided = all.size() < withReserve.size();
    only = all.size() == 1 ? all.getFirst() : null;
  }

  /** The routes in use. They change only while it {@link #isUndecided}. */
  public List<Route> all() {
    return all;
  }

  /** Whether there is a reserve, and no link has come up yet. */
  public boolean isUndecided() {
    return undecided;
  }

  public boolean haveAllFailed() {
    return all.stream().allMatch(route -> !route.connecting && route.failures > 0);
  }

  public void giveUpConnecting() {
    all.stream().filter(route -> route.connecting).forEach(route -> route.giveUp(peer));
  }

  /** For how long no route has been up, or has answered its ping. */
  public long unheardNanos() {
    return unheardNanos;
  }

  void keepTransport() {
    undecided = false;
  }

  /** Changes to the reserve for good. */
  public void useReserve(long now) {
    undecided = false;
    unheardNanos = 0;
    all = withReserve.stream().filter(route -> route.pair.isReserve()).toList();
    only = all.size() == 1 ? all.getFirst() : null;
    connect(now);
  }

  public void connect(long now) {
    for (Route route : all) {
      route.connect(peer, 0, now);
    }
  }

  public Route on(int rail) {
    return only != null && only.pair.local() == rail ? only : find(rail);
  }

  /** Has the routes watched for a while, as something travels on them or waits for the peer. */
  public void markActive() {
    active = true;
  }

  /** The route for a frame with this much payload; null if none is up. */
  public @Nullable Route forFrame(long payloadBytes) {
    active = true;
    if (only == null) {
      return striper.forFrame(all, payloadBytes);
    }
    return only.lane != null ? only : null;
  }

  /**
   * The route on which to ask for the next chunk; null if it should wait for one to arrive.
   *
   * @param unaskedBytes all that is still to be asked of this peer, this chunk included
   */
  public @Nullable Route forChunk(long messageBytes, int length, long unaskedBytes) {
    return striper.forChunk(all, messageBytes, length, unaskedBytes);
  }

  /** Sends a numbered frame on the best route that is up, or keeps it until one is. */
  public void post(OutgoingFrame frame) {
    Route route = forFrame(0);
    if (route == null) {
      unrouted.add(frame);
    } else {
      route.post(frame);
    }
  }

  /** The largest chunk that every route can take, and would deliver in this time. */
  public long chunkFor(long nanos) {
    long bytes = Long.MAX_VALUE;
    for (int i = 0; i < all.size(); i++) {
      Route route = all.get(i);
      bytes = Math.min(bytes, Math.min(route.traits.largestChunk(), route.meter.bytesIn(nanos)));
    }
    return bytes;
  }

  /** Up to what size a message is best sent eagerly. There must be a route. */
  public int eagerLimit() {
    double unstriped = (1 - 1.0 / all.size()) / SLOW_BYTES_PER_NANO;
    return all.getFirst().traits.eager().after(roundTripNanos(), unstriped);
  }

  /** The shortest that a transport has measured, or 0. */
  public long roundTripNanos() {
    long shortest = 0;
    for (Route route : all) {
      long nanos = route.wireRoundTripNanos;
      shortest = shortest == 0 || (nanos > 0 && nanos < shortest) ? nanos : shortest;
    }
    return shortest;
  }

  public boolean anyUp() {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).isUp()) {
        return true;
      }
    }
    return false;
  }

  public boolean anyEverUp() {
    return all.stream().anyMatch(route -> route.everUp);
  }

  /** A working link is the better way, for the control socket may be on the rail that failed. */
  public boolean goesByLink(LinkSetup setup) {
    boolean firstLinks = setup.epoch() == 0 && !(setup.step() instanceof LinkSetup.Broken);
    return !firstLinks && anyUp() && unheardNanos <= SUSPECT_NANOS;
  }

  /** Whether all that is left is routes which have never worked, or cannot fail by themselves. */
  public boolean isHopeless() {
    return isHostLocal() || all.stream().allMatch(route -> !route.everUp && route.failures > 0);
  }

  public String transport() {
    return all.getFirst().traits.transport();
  }

  public boolean isHostLocal() {
    return all.getFirst().traits.hostLocal();
  }

  public Fault unreachable() {
    return Fault.silent(peer, "cannot be reached: " + describeFailures());
  }

  /** Whether this process is why no route is up. If one has worked and fell silent, it is not. */
  public boolean hasFailedLocally() {
    return all.stream().anyMatch(route -> route.failedLocally)
        && all.stream().allMatch(route -> route.failedLocally || !route.everUp);
  }

  public String describeFailures() {
    return all.stream()
        .map(route -> "on " + route.traits.name() + ", " + route.lastFailure)
        .collect(Collectors.joining("; "));
  }

  /** Whether it has answered lately, or has not been asked. */
  public boolean isResponsive() {
    return unheardNanos == 0;
  }

  /** Has the routes watched as ones that may hold staging slots. */
  public void onStaging() {
    for (int i = 0; i < all.size(); i++) {
      all.get(i).ticksStaging = Health.TICKS_STAGING;
    }
    active = true;
  }

  public List<OutgoingFrame> takeUnrouted() {
    List<OutgoingFrame> frames = List.copyOf(unrouted);
    unrouted.clear();
    return frames;
  }

  private Route find(int rail) {
    for (int i = 0; i < withReserve.size(); i++) {
      if (withReserve.get(i).pair.local() == rail) {
        return withReserve.get(i);
      }
    }
    throw new IllegalStateException("rail " + rail + " does not lead to rank " + peer);
  }
}
