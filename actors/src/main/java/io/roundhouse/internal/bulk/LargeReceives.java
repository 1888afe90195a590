package io.roundhouse.internal.bulk;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/**
 * The receives that have matched one peer's large messages. Each ends only once no rail will write
 * its buffer again.
 */
public final class LargeReceives {

  private final Peer peer;
  private final Losses losses;
  private final ChunkRequests requests;
  private final LentReceives lent;
  private final NanoClock clock;
  private final Waits waits;
  private final Long2ObjectHashMap<Matched> matched = new Long2ObjectHashMap<>();

  /** Refused chunks of collectives, whose receives wait to learn why. */
  private final List<Pull> refused = new ArrayList<>(0);

  /** Whether a chunk has arrived since the last sweep. */
  private boolean moved;

  LargeReceives(Peer peer, Losses losses, Bulk bulk) {
    this.peer = peer;
    this.losses = losses;

    waits = bulk.waits;
    clock = bulk.clock;
    requests = new ChunkRequests(peer, bulk.sizes, bulk.turns, clock);
    lent = new LentReceives(peer, bulk, this::onRead);
  }

  public boolean isEmpty() {
    return matched.isEmpty();
  }

  /** Whether all chunks have been asked for, but for those that take turns. */
  boolean isIdle() {
    return requests.isIdle();
  }

  /** {@code started} is the receive's advertisement, if the sender has acted on it. */
  public void start(Receive<?> receive, Envelope envelope, RailActor.@Nullable Advertise started) {
    Matched entry = new Matched(receive, envelope, requests);
    Fault fault = receive.objection(envelope);
    fault = fault == null && peer.life() == Peer.Life.GONE ? peer.departure() : fault;
    if (fault != null) {
      if (started != null) {
        peer.routes.on(started.rail()).rail.tell(new RailActor.Unadvertise(started, true));
      }
      abandon(entry, fault);
      return;
    }
    if (envelope.bytes() == 0) {
      peer.tell(new Notice.Done(entry.message()));
      finish(entry);
      return;
    }
    waits.add(receive, Waits.Place.MATCHED, envelope.source(), entry.message());
    matched.put(entry.message(), entry);
    if (peer.sharesJvm) {
      lent.add(entry);
      return;
    }
    RegisteredMemory memory = envelope.lease() == null ? null : receive.registered();
    if (memory != null && memory.retain()) {
      entry.held = memory;
    }
    requests.add(entry, started);
    if (entry.requested == 0) {
      peer.tell(new Notice.Matched(entry.message()));
    }
  }

  public void onDrained(Pull pull, @Nullable Fault fault) {
    Route route = peer.routes.on(pull.rail());
    if (pull.advertised()) {
      // The sender began before this rank asked, so its time says nothing of the rate.
      route.meter.onEnded(pull.length());
    } else {
      route.meter.onDelivered(pull.length(), clock.nanoTime());
    }
    if (pull.event() != null) {
      pull.event().commit();
    }
    if (fault == null) {
      route.count(Counters.Kind.BYTES_RECEIVED, pull.length());
      route.count(Counters.Kind.CHUNKS_RECEIVED, 1);
    }
    route.onHeard();
    peer.routes.markActive();
    moved = true;
    Matched entry = entryOf(pull);
    if (fault != null
        && fault.equals(ChunkReport.Drained.REFUSED)
        && entry.receive.run != null
        && entry.fault == null) {
      refused.add(pull);
      endRefused();
    } else {
      end(entry, pull, fault);
    }
    askWhileRoom();
  }

  public void onUnpulled(Pull pull, boolean granted) {
    Route route = peer.routes.on(pull.rail());
    route.stopUsing(pull.link().epoch());
    route.meter.onEnded(pull.length());
    if (granted) {
      losses.addPull(pull);
    } else {
      retry(pull);
    }
  }

  /** Queues a chunk that did not come, and that the peer can now send on another link. */
  public void retry(Pull pull) {
    if (peer.life() == Peer.Life.GONE || (pull.read() != null && entryOf(pull).fault != null)) {
      end(entryOf(pull), pull, peer.departure());
    } else {
      peer.routes.on(pull.rail()).count(Counters.Kind.RETRANSMISSIONS, 1);
      requests.retry(entryOf(pull), pull);
      askWhileRoom();
    }
  }

  /**
   * A collective's chunk is refused because of a revocation, which it may overtake. The receive
   * fails with that as its cause, or with the peer's departure.
   */
  public void endRefused() {
    refused.removeIf(
        pull -> {
          Fault cause = entryOf(pull).causeOfRefusal(peer);
          if (cause != null) {
            end(entryOf(pull), pull, cause);
          }
          return cause != null;
        });
    lent.endRefused();
    requests.giveTurns();
  }

  /**
   * Fails a receive soon, although its sender has yet to answer some grants. A device that may be
   * reading into it is stopped by closing its links.
   */
  public void expire(long message, Fault fault) {
    Matched entry = matched.get(message);
    if (entry == null || entry.detaching > 0) {
      return;
    }
    for (Route route : peer.routes.all()) {
      if (entry.held != null && entry.pulls > 0 && !peer.routes.isHostLocal()) {
        route.breakOff(
            peer.rank, "a zero-copy read from the sender's memory did not finish in time");
      }
      entry.detaching++;
      route.rail.tell(new RailActor.Detach(peer.rank, message, entry.receive));
    }
    abandon(entry, fault);
  }

  public void onDetached(long message) {
    Matched entry = matched.get(message);
    if (entry != null && --entry.detaching == 0) {
      entry.receive.fail(Objects.requireNonNull(entry.fault));
    }
  }

  public void onReturned(long message, boolean intact) {
    Matched entry = matched.get(message);
    if (entry != null && entry.leaseReturned && !(peer.sharesJvm && entry.receive.run != null)) {
      entry.fault = intact ? null : ChunkReport.Drained.REFUSED;
      finish(entry);
    }
  }

  /** For a peer that is gone. */
  public void failAll(Fault fault) {
    requests.unfinished().forEach(entry -> abandon(entry, fault));
    requests.takeRetries().forEach(this::retry);
    losses.clear().forEach(this::retry);
    matched.values().stream()
        .filter(entry -> entry.leaseReturned || peer.sharesJvm)
        .toList()
        .forEach(entry -> abandon(entry, fault));
    requests.giveTurns();
  }

  public void askWhileRoom() {
    requests.askWhileRoom();
  }

  boolean hasMoved() {
    return moved || lent.moved;
  }

  /**
   * A matched receive waits only while no chunk moves: its peer's, or anybody's before its turn.
   */
  void restartWaits(boolean peerMoved, boolean anyMoved) {
    if (anyMoved) {
      for (Matched entry : matched.values()) {
        if (peerMoved || (entry.takesTurns && entry.pulls == 0)) {
          waits.add(entry.receive, Waits.Place.MATCHED, entry.envelope.source(), entry.message());
        }
      }
    }
    moved = lent.moved = false;
  }

  private void onRead(Matched entry, @Nullable Fault fault) {
    entry.fault = fault;
    finish(entry);
  }

  private Matched entryOf(Pull pull) {
    return Objects.requireNonNull(matched.get(pull.message()));
  }

  private void end(Matched entry, Pull pull, @Nullable Fault fault) {
    requests.onEnded(entry, pull);
    if (fault != null || entry.fault != null) {
      abandon(entry, fault);
      return;
    }
    entry.arrived += pull.length();
    if (entry.arrived == entry.envelope.bytes()) {
      finish(entry);
    }
  }

  /** Asks for no more, and fails the receive once no rail holds a chunk of it. */
  private void abandon(Matched entry, @Nullable Fault fault) {
    if (entry.fault == null) {
      entry.fault = fault;
      requests.remove(entry);
      if (entry.envelope.lease() == null) {
        peer.tell(new Notice.Done(entry.message()));
      }
    }
    if (entry.pulls == 0) {
      finish(entry);
    }
  }

  private void finish(Matched entry) {
    Lease lease = entry.envelope.lease();
    if (lease != null && !entry.leaseReturned) {
      // Only now, since the sender may free what it has leased.
      peer.tell(new Notice.Done(entry.message()));
      entry.leaseReturned = true;
      if (lease.revocable() && entry.fault == null && peer.life() != Peer.Life.GONE) {
        return;
      }
      entry.fault = entry.fault == null && lease.revocable() ? peer.departure() : entry.fault;
    }
    matched.remove(entry.message());
    Fault fault = entry.fault;
    if (entry.held != null) {
      entry.held.release();
      if (fault == null && !entry.receive.target.isAlive()) {
        fault = Fault.of(Fault.Kind.OTHER, "the buffer was closed");
      }
    }
    entry.receive.finish(
        entry.envelope.source(), entry.envelope.tag(), entry.envelope.bytes(), fault);
    peer.onLargeMessageEnded();
  }
}
