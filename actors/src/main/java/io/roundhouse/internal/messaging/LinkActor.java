package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.bulk.Losses;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.route.Health;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Looks after the ways to the peers: their links, failover, and the leaving of either end. What a
 * closed link had not delivered goes over the others: frames at once, since their numbers restore
 * the order and expose duplicates, and chunks by way of {@link Losses}.
 */
public final class LinkActor extends LoopActor<LinkActor.Command> {
  /** The link actor's protocol, beside the rails' {@link RailEvent}s. */
  public sealed interface Command {}

  /** Sends a notice to another rank. */
  public record Tell(int rank, Notice notice) implements Command {}

  /** Links to a rank and checks for a while that it answers, so that its failure is noticed. */
  public record Watch(int rank) implements Command {}

  /** Gives a rank up, as another says that it has failed. */
  public record Disconnect(int rank, Fault fault) implements Command {}

  /**
   * The control plane has lost a peer: it has ended, it is silent, or it has given this rank up.
   */
  public record PeerLost(Fault fault) implements Command {}

  /** Says why peers are about to end. If this rank is the cause, they are told. */
  public record JobEnded(Notice.Aborted notice, boolean isOwn) implements Command {}

  /** Checks the health of network routes. */
  public record Tick() implements Command {}

  /** Finishes the pending sends and takes leave of the peers. */
  public record Close(Runnable whenDone) implements Command {}

  /** The other actors have sent all that they had to before this rank closes. */
  public record AllTold() implements Command {}

  /** Fails everything, now and from now on. */
  public record Abort(Fault fault) implements Command {}

  /** Another rank passes on the warning that some pair uses its reserve transport. */
  record FellBack(String warning) implements Command {}

  /**
   * A peer that has just died fails its links too. Its control connection gets this long to show
   * that.
   */
  private static final long GRACE_NANOS = Duration.ofSeconds(2).toNanos();

  private final Traffic traffic;
  private final Traffic.Wiring wiring;
  private final Peers peers;
  private final Bulk bulk;
  private final Departures departures;
  private final Fallback fallback;
  private final Health health;
  private final Map<Peer, Long> hopelessSince = new HashMap<>();

  public LinkActor(Traffic traffic, Consumer<Throwable> faults) {
    super(faults);
    this.traffic = traffic;
    peers = traffic.peers;
    wiring = traffic.wiring;
    bulk = traffic.bulk;
    fallback = new Fallback(peers, wiring);
    health = new Health(traffic.rank, wiring.settings(), wiring.clock());
    departures = traffic.departures;
    listen(traffic.at.railEvents(), this::onRailEvent);
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Tell(int rank, Notice notice) -> peers.get(rank).tell(notice);
      case Watch(int rank) -> peers.get(rank).routes.markActive();
      case Disconnect(int rank, Fault fault) ->
          departures.disconnect(peers.getUnlinked(rank), fault, new Notice.Failed(true, fault));
      case PeerLost(Fault fault) -> onPeerLost(fault);
      case JobEnded(Notice.Aborted notice, boolean isOwn) -> onJobEnded(notice, isOwn);
      case FellBack(String warning) -> fallback.warn(warning);
      case Tick() -> checkHealth();
      case Close(Runnable whenDone) -> departures.close(whenDone);
      case AllTold() -> departures.onAllTold();
      case Abort(Fault fault) -> departures.abort(fault);
    }
    departures.continueIfClosing();
  }

  private void onRailEvent(RailEvent event) {
    switch (event) {
      case RailEvent.Room(Lane lane, boolean isFull) -> onRoom(lane, isFull);
      case RailEvent.LinkUp(Lane lane) -> onUp(lane);
      case RailEvent.LinkDown link -> onDown(link);
      case RailEvent.Delayed(int peer, int rail, String cause) ->
          peers.get(peer).routes.on(rail).onDelayed(cause);
      case RailEvent.Relay(int peer, LinkSetup setup) -> relay(peer, setup);
      case RailEvent.Unsent(Lane lane, OutgoingFrame frame) -> onUnsent(lane, frame);
      case RailEvent.Disconnected(int peer) -> departures.onDisconnected(peers.get(peer));
    }
    departures.continueIfClosing();
  }

  private void onJobEnded(Notice.Aborted notice, boolean isOwn) {
    departures.onJobEnded(notice);
    if (isOwn) {
      BitSet others = traffic.world.group.others();
      // A rank that is still starting has no link yet, and would first see its other peers end.
      traffic.at.relays().tell(new RelayActor.Spread(others, notice));
      departures.tellOfJobEnd();
    }
  }

  private void onPeerLost(Fault fault) {
    Peer peer = peers.getUnlinked(fault.rank());
    boolean silent = fault.kind() == Fault.Kind.RANK_SILENT;
    if (!silent) {
      peer.routes.all().forEach(route -> route.rail.tell(new RailActor.PeerEnded(fault.rank())));
    }
    // A rank that was never reached may have left in good order; whoever needs it finds out.
    departures.disconnect(
        peer, fault, silent || peer.routes.anyEverUp() ? new Notice.Failed(false, fault) : null);
  }

  private void checkHealth() {
    long now = wiring.clock().nanoTime();
    health.onTick(now);
    hopelessSince.keySet().removeIf(peer -> peer.routes.anyUp() || !peer.isConnected());
    List<Peer> known = peers.known();
    long busy = 0;
    for (Peer peer : known) {
      busy += needsSlots(peer) ? 1 : 0;
    }
    for (Peer peer : known) {
      boolean watched = isOnNetwork(peer) && peer.isConnected();
      if (now - hopelessSince.getOrDefault(peer, now) > GRACE_NANOS
          || (watched && !health.check(peer.routes, busy > (needsSlots(peer) ? 1 : 0)))) {
        giveUp(peer);
      } else if (watched) {
        fallback.onTick(peer.routes);
      }
    }
  }

  private static boolean isOnNetwork(Peer peer) {
    return !peer.isSelf && !peer.routes.isHostLocal();
  }

  private boolean needsSlots(Peer peer) {
    return isOnNetwork(peer)
        && peer.routes.isResponsive()
        && !(bulk.with(peer).sends().isEmpty() && bulk.with(peer).receives().isEmpty());
  }

  /** A rank that cannot make its own end of a link fails itself, and not its peer. */
  private void giveUp(Peer peer) {
    if (peer.routes.hasFailedLocally()) {
      String reason =
          "world rank %d cannot make a link to rank %d: %s"
              .formatted(traffic.rank, peer.rank, peer.routes.describeFailures());
      wiring.failRank().accept(Fault.of(Fault.Kind.OTHER, reason));
    } else {
      accuse(peer);
    }
  }

  private void accuse(Peer peer) {
    Fault fault = peer.routes.unreachable();
    departures.disconnect(peer, fault, new Notice.Failed(false, fault));
  }

  private void relay(int rank, LinkSetup setup) {
    Peer peer = peers.get(rank);
    fallback.onNewsOf(peer, setup.fromRail());
    if (peer.routes.goesByLink(setup)) {
      peer.tell(new Notice.Negotiation(setup));
    } else {
      wiring.control().accept(rank, setup);
    }
  }

  private void onUp(Lane lane) {
    Peer peer = peers.get(lane.link.peer());
    if (!departures.dropIfAborted(peer)) {
      fallback.onUp(peer);
      health.onLinkUp(peer.routes, lane);
      peer.onLinkUp();
      resume(peer);
    }
  }

  private void onDown(RailEvent.LinkDown link) {
    Peer peer = peers.get(link.peer());
    Route route = peer.routes.on(link.rail());
    route.stopUsing(link.epoch());
    if (!peer.isConnected()) {
      return;
    }
    fallback.onNewsOf(peer, link.rail());
    health.onLinkDown(route, link);
    boolean needless = peer.departure() != null && !peer.holdsPayloadForUs();
    if (!peer.routes.anyUp() && needless) {
      accuse(peer);
      return;
    }
    if (peer.routes.isUndecided()) {
      fallback.onDown(peer);
    } else if (!peer.routes.anyUp() && peer.routes.isHopeless()) {
      if (peer.routes.hasFailedLocally()) {
        giveUp(peer);
      }
      hopelessSince.putIfAbsent(peer, wiring.clock().nanoTime());
    } else if (peer.departure() == null && peer.routes.all().contains(route)) {
      health.report(route, link);
    }
    link.frames().forEach(peer.routes::post);
    peer.tell(new Notice.LinkLost(route.pair.remote(), link.epoch(), link.chunksArrived()));
    bulk.with(peer)
        .losses()
        .onClosedHere(link.rail(), link.epoch(), link.chunks())
        .forEach(bulk.with(peer).receives()::retry);
    resume(peer);
  }

  private void onUnsent(Lane lane, OutgoingFrame frame) {
    Peer peer = peers.get(lane.link.peer());
    peer.routes.on(lane.rail).stopUsing(lane.link.epoch());
    if (peer.life() != Peer.Life.GONE) {
      peer.routes.post(frame);
    }
  }

  private void onRoom(Lane lane, boolean isFull) {
    Peer peer = peers.get(lane.link.peer());
    peer.routes.on(lane.rail).onRoom(lane, isFull);
    traffic.sender.resume(peer);
  }

  private void resume(Peer peer) {
    traffic.sender.resume(peer);
    bulk.with(peer).receives().askWhileRoom();
  }
}
