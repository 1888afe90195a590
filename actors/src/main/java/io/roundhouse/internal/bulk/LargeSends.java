package io.roundhouse.internal.bulk;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Advertisements;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.SalvagedChunk;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The large sends to one peer. Unless that is in this JVM, each is offered to the copy actors of
 * its routes, which answer the peer's grants by themselves. It ends only once none of them will
 * read its buffer again.
 */
public final class LargeSends {
  /** From this size, a copy costs more than an exchange loses by waiting for an acknowledgement. */
  private static final long PATIENT_BYTES = 1 << 20;

  private static final class Offered {
    final Send send;
    final Envelope envelope;

    /** Held while the receiver may read it. */
    final @Nullable RegisteredMemory leased;

    /** What a receiver in this JVM reads. */
    final Shelf.@Nullable Loan loan;

    long copied;

    // A chunk that went to an advertised slot counts once the receiver has adopted it.
    long copiedAdvertised;
    boolean adopted;

    /** Whether the receiver has said that it wants no more. */
    boolean receiverDone;

    @Nullable Fault fault;
    boolean withdrawn;

    /** Whether its deadline has passed, so that the receiver's read no longer counts. */
    boolean overdue;

    /** The copy actors that have it. */
    int holders;

    Offered(
        Send send,
        Envelope envelope,
        @Nullable RegisteredMemory leased,
        Shelf.@Nullable Loan loan) {
      this.loan = loan;
      this.send = send;
      this.envelope = envelope;
      this.leased = leased;
    }
  }

  private final Peer peer;
  private final Losses losses;
  private final Long2ObjectHashMap<Offered> offered = new Long2ObjectHashMap<>();

  private final Set<Offered> matched = new LinkedHashSet<>();
  private final Bulk bulk;

  /** The leased sends that have timed out, and are kept only until the receiver lets go. */
  private int abandoned;

  /** Whether a chunk was staged since the last sweep. */
  private boolean moved;

  LargeSends(Peer peer, Losses losses, Bulk bulk) {
    this.bulk = bulk;
    this.peer = peer;
    this.losses = losses;
  }

  public boolean isEmpty() {
    return offered.size() == abandoned;
  }

  /** Sends the envelope, or returns false while it is not known which rails will carry the data. */
  public boolean offer(Send send) {
    if (peer.routes.isUndecided()) {
      return false;
    }
    long message = peer.takeSequence();
    if (peer.sharesJvm && send.data.bytes() > 0) {
      lend(send, message);
      return true;
    }
    Advertisements.Heard advertised =
        peer.advertisements.take(send.context.id, send.tag, send.run != null, message);
    Lease lease = lease(send.data);
    Envelope envelope = send.envelope(message, advertised != null && lease == null, lease);
    Offered entry =
        new Offered(send, envelope, lease == null ? null : send.data.registered(), null);
    offered.put(message, entry);
    bulk.waits.add(send, Waits.Place.OFFERED, send.member, message);
    peer.routes.onStaging();
    List<Route> routes = peer.routes.all();
    entry.holders = routes.size();
    tellCopyActors(
        new CopyActor.Offer(
            peer.rank,
            message,
            send.data,
            send.takesTurns(),
            routes.size() > 1,
            send.isExchanged() && envelope.bytes() >= PATIENT_BYTES));
    peer.credits(send.run != null).spend(0);
    peer.routes.post(envelope);
    if (advertised != null && envelope.started()) {
      Grant grant = advertised.advertisement().grantFor(envelope);
      peer.routes
          .on(advertised.rail())
          .copy
          .tell(new CopyActor.Fill(advertised.link(), grant, null));
    }
    return true;
  }

  /** No copy actor hears of it, since the receiver reads the buffer where it lies. */
  private void lend(Send send, long message) {
    Shelf.Loan loan = bulk.shelf.lend(send.data);
    Envelope envelope = send.envelope(message, false, Lease.ofLoan(bulk.shelf.id, loan.number));
    offered.put(message, new Offered(send, envelope, null, loan));
    bulk.waits.add(send, Waits.Place.OFFERED, send.member, message);
    peer.credits(send.run != null).spend(0);
    peer.routes.post(envelope);
  }

  public void onFilled(ChunkReport.Filled report) {
    Route route = peer.routes.on(report.rail());
    route.count(Counters.Kind.BYTES_SENT, report.bytes());
    route.count(Counters.Kind.CHUNKS_SENT, report.chunks());
    boolean granted = report.bytes() > report.advertisedBytes();
    if (granted) {
      route.onHeard();
      peer.routes.onStaging();
      moved = true;
    }
    Offered entry = offered.get(report.message());
    if (entry != null) {
      if (granted) {
        onMatched(entry);
      }
      entry.copied += report.bytes() - report.advertisedBytes();
      entry.copiedAdvertised += report.advertisedBytes();
      settle(entry, report.fault());
    }
  }

  public void onRegranted(ChunkReport.Regranted report) {
    Route route = peer.routes.on(report.rail());
    SalvagedChunk chunk = losses.take(report.grant());
    if (chunk != null) {
      route.count(Counters.Kind.BYTES_SENT, report.grant().length());
      route.count(Counters.Kind.CHUNKS_SENT, 1);
    }
    moved = true;
    route.copy.tell(new CopyActor.Fill(report.link(), report.grant(), chunk));
  }

  public void onWithdrawn(long message) {
    Offered entry = offered.get(message);
    if (entry != null) {
      entry.holders--;
      settle(entry, null);
    }
  }

  public void onMatched(long message) {
    moved |= peer.sharesJvm;
    Offered entry = offered.get(message);
    if (entry != null) {
      onMatched(entry);
    }
  }

  public void onAdopted(long message) {
    Offered entry = offered.get(message);
    if (entry != null) {
      entry.adopted = true;
      onMatched(entry);
      settle(entry, null);
    }
  }

  /** As with an eager message, a receive that fails does not fail the send; a rejection does. */
  public void onReceiverDone(long message, @Nullable Fault rejection) {
    Offered entry = offered.get(message);
    if (entry != null) {
      entry.receiverDone = true;
      Send send = entry.send;
      if (entry.leased != null && bulk.hasDeadline) {
        peer.tell(new Notice.Returned(message, !entry.overdue));
      }
      // A receiver that has closed a revoked communicator no longer knows of the revocation.
      Fault revoked =
          rejection == null ? null : send.context.revocation(send.run != null, send.tag);
      settle(entry, revoked != null ? revoked : rejection);
    } else if (peer.sharesJvm) {
      peer.tell(new Notice.Returned(message, false));
    }
  }

  /**
   * A leased buffer is given back only by the receiver's word, or once that is gone, unless the
   * send is overdue.
   */
  public void fail(long message, Fault fault, boolean overdue) {
    Offered entry = offered.get(message);
    if (entry != null) {
      entry.overdue |= overdue;
      settle(entry, fault);
    }
  }

  public void failAll(Fault fault) {
    List.copyOf(offered.values()).forEach(entry -> settle(entry, fault));
  }

  public void copyData() {
    for (Offered entry : offered.values()) {
      if (entry.leased == null && !entry.withdrawn) {
        entry.send.copyData();
        if (entry.loan != null) {
          bulk.shelf.replace(entry.loan, entry.send.data);
        } else {
          tellCopyActors(
              new CopyActor.Moved(peer.rank, entry.envelope.sequence(), entry.send.data));
        }
      }
    }
  }

  /** A matched send waits only while no chunk moves. */
  void restartWaits(boolean peerMoved) {
    for (Offered entry : matched) {
      // Only its receiver knows whether others are having their turn.
      if (peerMoved
          || (!entry.send.hasEnded() && entry.send.takesTurns() && !peer.routes.isHostLocal())) {
        restartWait(entry);
      }
    }
    moved = false;
  }

  private void onMatched(Offered entry) {
    if (matched.add(entry)) {
      restartWait(entry);
    }
  }

  private void restartWait(Offered entry) {
    bulk.waits.add(entry.send, Waits.Place.MATCHED, entry.send.member, entry.envelope.sequence());
  }

  boolean hasMoved() {
    return moved;
  }

  /** Null unless the buffer is registered on every route. Otherwise it has been retained. */
  private @Nullable Lease lease(Span source) {
    RegisteredMemory memory = source.registered();
    if (memory == null
        || source.bytes() == 0
        || !Lease.fits(peer.routes.all().size(), peer.maxFrameBytes)
        || !memory.retain()) {
      return null;
    }
    List<Lease.Place> places = new ArrayList<>();
    for (Route route : peer.routes.all()) {
      Registration registration = memory.on(route.pair.local());
      if (registration == null) {
        memory.release();
        return null;
      }
      places.add(
          new Lease.Place(
              route.pair.local(),
              registration.address() + memory.offsetOf(source),
              registration.key()));
    }
    return new Lease(places, bulk.hasDeadline);
  }

  /** Notes a fault, if any, and ends the send if it is over. */
  private void settle(Offered entry, @Nullable Fault fault) {
    if (entry.loan != null) {
      Throwable unreadable = entry.receiverDone ? entry.loan.unreadable : null;
      endLoan(entry, entry.loan, unreadable != null ? Fault.unreadable(unreadable) : fault);
      return;
    }
    entry.fault = entry.fault != null ? entry.fault : fault;
    long message = entry.envelope.sequence();
    long counted = entry.copied + (entry.adopted ? entry.copiedAdvertised : 0);
    boolean whole = counted > 0 && counted == entry.envelope.bytes();
    if (!entry.withdrawn && (whole || entry.receiverDone || entry.fault != null)) {
      entry.withdrawn = true;
      tellCopyActors(new CopyActor.Withdraw(peer.rank, message));
    }
    boolean readByPeer =
        entry.leased != null && !entry.receiverDone && peer.life() != Peer.Life.GONE;
    // Nobody asks for more of a whole message, so it need not wait for the copy actors' answers.
    if (readByPeer && entry.overdue && entry.holders == 0 && !entry.send.hasEnded()) {
      abandoned++;
      entry.send.fail(Objects.requireNonNull(entry.fault));
    }
    if (readByPeer || (!whole && entry.holders > 0)) {
      return;
    }
    abandoned -= entry.send.hasEnded() ? 1 : 0;
    offered.remove(message);
    matched.remove(entry);
    if (entry.envelope.started() && !entry.adopted) {
      losses.dropAdvertised(message);
    }
    if (entry.leased != null) {
      entry.leased.release();
    }
    entry.send.finish(whole ? null : entry.fault);
  }

  /** A message that has been read whole counts as sent, whatever has happened since. */
  private void endLoan(Offered entry, Shelf.Loan loan, @Nullable Fault fault) {
    boolean failed = fault != null && bulk.shelf.recall(loan);
    bulk.shelf.remove(loan);
    offered.remove(entry.envelope.sequence());
    matched.remove(entry);
    moved = true;
    if (!failed) {
      peer.routes.all().getFirst().count(Counters.Kind.BYTES_SENT, entry.envelope.bytes());
    }
    entry.send.finish(failed ? fault : null);
  }

  private void tellCopyActors(CopyActor.Command command) {
    for (int i = 0; i < peer.routes.all().size(); i++) {
      peer.routes.all().get(i).copy.tell(command);
    }
  }
}
