package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The receiving side: pairs envelopes with receives and probes by MPI's rules. */
final class Receiver {
  /** Collectives have queues of their own, out of the wildcards' reach. */
  private record Queues(Posted<Inbound> receives, UnexpectedMessages messages) {
    Queues() {
      this(new Posted<>(Inbound.class), new UnexpectedMessages());
    }
  }

  private final Peers peers;
  private final Refusals refusals;
  private final Delivery delivery;
  private final Advertiser advertiser;
  private final Queues pointToPoint = new Queues();
  private final Queues collective = new Queues();
  private final Posted<Probe> probes = new Posted<>(Probe.class);

  private final int mostWaiting;
  private Runnable beforeScan = () -> {};

  Receiver(
      Peers peers, Refusals refusals, Delivery delivery, Advertiser advertiser, int mostWaiting) {
    this.peers = peers;
    this.refusals = refusals;
    this.delivery = delivery;
    this.advertiser = advertiser;
    this.mostWaiting = mostWaiting;
  }

  /** Lets what is kept elsewhere join the queues before they are searched for faults. */
  void beforeEachScan(Runnable action) {
    beforeScan = action;
  }

  void receive(Inbound receive) {
    if (!receiveStored(receive)) {
      await(receive, queues(receive.call != null).receives());
    }
  }

  /** Tells the sender, if the receive waits and would take that sender's next message. */
  void advertise(Inbound receive) {
    if (receive.queued && advertiser.suits(receive)) {
      Posted<Inbound> posted = queues(receive.call != null).receives();
      if (receive.equals(posted.peek(receive.context, receive.source, receive.tag))) {
        advertiser.advertise(sourceOf(receive), receive);
      }
    }
  }

  /** Returns false if the receive has to wait. */
  boolean receiveStored(Inbound receive) {
    if (isRefused(receive)) {
      return true;
    }
    UnexpectedMessages messages = queues(receive.call != null).messages();
    Unexpected message = messages.find(receive.context, receive.source, receive.tag);
    if (message == null) {
      return false;
    }
    messages.remove(message);
    delivery.acceptStored(message, receive);
    return true;
  }

  boolean awaitsAnySource() {
    return pointToPoint.receives().hasAnySource() || probes.hasAnySource();
  }

  void forEachWaiting(Consumer<Wanted> action) {
    beforeScan.run();
    collective.receives().forEach(action);
    pointToPoint.receives().forEach(action);
    probes.forEach(action);
  }

  /** The large sends to this rank itself that wait for their receive. */
  void forEachOwnSend(Consumer<Outbound> action) {
    collective.messages().forEachOwnSend(action);
    pointToPoint.messages().forEachOwnSend(action);
  }

  boolean awaitsCollectives() {
    return !collective.receives().isEmpty();
  }

  void probe(Probe probe) {
    if (isRefused(probe)) {
      return;
    }
    Unexpected message = pointToPoint.messages().find(probe.context, probe.source, probe.tag);
    if (message == null) {
      await(probe, probes);
    } else {
      probe.succeed(message.envelope);
    }
  }

  void cancel(Wanted wanted) {
    boolean wasWaiting =
        switch (wanted) {
          case Inbound receive -> pointToPoint.receives().remove(receive);
          case Probe probe -> probes.remove(probe);
        };
    if (wasWaiting) {
      failUnmatched(wanted, Fault.of(Fault.Kind.CANCELLED, "it was cancelled"));
    }
  }

  /** Returns whether the message is unexpected. Its frame lies in {@code ring} only until then. */
  boolean onFrame(Peer peer, Envelope envelope, MemorySegment ring, long frame) {
    if (Envelope.isWithdrawn(ring, frame)) {
      peer.creditFor(envelope);
      return false;
    }
    if (!envelope.eager()) {
      peer.openRendezvous++;
    }
    Inbound receive = takeReceive(envelope);
    Invitation started =
        peer.offers.isEmpty() ? null : Advertiser.onEnvelope(peer, envelope, receive);
    long payloadOffset = frame + envelope.headerBytes();
    if (receive != null) {
      delivery.accept(peer, envelope, receive, ring, payloadOffset, started);
    } else {
      MemorySegment payload = Payloads.copyOf(ring, payloadOffset, envelope.inlineBytes());
      store(new Unexpected(peer, envelope, payload, null));
    }
    return receive == null;
  }

  void onOwnSend(Peer self, Outbound send) {
    Envelope envelope = send.envelope();
    Inbound receive = takeReceive(envelope);
    if (receive != null) {
      Delivery.acceptOwn(self, send, receive);
    } else if (envelope.eager()) {
      MemorySegment payload = Payloads.allocate(envelope.bytes());
      Fault fault = send.load(0, payload, 0, envelope.bytes());
      if (fault == null) {
        store(new Unexpected(self, envelope, payload, null));
      } else {
        self.creditFor(envelope);
      }
      send.end(fault);
    } else {
      store(new Unexpected(self, envelope, Payloads.NONE, send));
    }
  }

  /** The oldest stored message of a collective, if there is one. */
  @Nullable Envelope storedCollective(long context, long sequence) {
    Unexpected message = collective.messages().find(context, Entry.ANY, sequence);
    return message == null ? null : message.envelope;
  }

  List<Inbound> waitingCollectives() {
    beforeScan.run();
    return collective.receives().toList();
  }

  /** Fails the unmatched receives and probes for which {@code verdict} has a fault. */
  void failWaiting(Function<Wanted, @Nullable Fault> verdict) {
    beforeScan.run();
    for (Posted<? extends Wanted> posted :
        List.of(pointToPoint.receives(), collective.receives(), probes)) {
      for (Wanted wanted : posted.takeAll(waiting -> verdict.apply(waiting) != null)) {
        failUnmatched(wanted, Objects.requireNonNull(verdict.apply(wanted)));
      }
    }
  }

  /** Drops the stored messages that can no longer be received, and returns their envelopes. */
  List<Envelope> dropRefused() {
    return dropStored(this::refusal);
  }

  /** Likewise, those for which {@code verdict} has a fault. */
  List<Envelope> dropStored(Function<Unexpected, @Nullable Fault> verdict) {
    List<Envelope> dropped = new ArrayList<>();
    for (Queues queues : List.of(pointToPoint, collective)) {
      for (Unexpected message :
          queues.messages().takeAll(stored -> verdict.apply(stored) != null)) {
        Delivery.reject(message, Objects.requireNonNull(verdict.apply(message)));
        dropped.add(message.envelope);
      }
    }
    return dropped;
  }

  private Queues queues(boolean forCollective) {
    return forCollective ? collective : pointToPoint;
  }

  private @Nullable Inbound takeReceive(Envelope envelope) {
    Posted<Inbound> receives = queues(envelope.isCollective()).receives();
    return receives.take(envelope.context(), envelope.source(), envelope.tag());
  }

  private boolean isRefused(Wanted wanted) {
    Fault refusal = refusals.check(wanted.context, wanted.call != null, wanted.tag);
    if (refusal != null) {
      wanted.fail(refusal);
    }
    return refusal != null;
  }

  private <W extends Wanted> void await(W wanted, Posted<W> posted) {
    // Naming the source also links to it, so that its end is noticed.
    Fault departure = wanted.source == Entry.ANY ? null : sourceOf(wanted).departure;
    if (departure != null) {
      wanted.fail(departure);
    } else if (posted.size() >= mostWaiting) {
      wanted.fail(
          Fault.of(
              Fault.Kind.OTHER,
              "%d %ss wait already (roundhouse.limits.transfers)"
                  .formatted(mostWaiting, wanted.verb())));
    } else {
      posted.add(wanted);
    }
  }

  private void store(Unexpected message) {
    Fault refusal = refusal(message);
    if (refusal != null) {
      Delivery.reject(message, refusal);
      return;
    }
    queues(message.envelope.isCollective()).messages().add(message);
    if (!message.envelope.isCollective()) {
      for (Probe probe;
          (probe = probes.take(message.context, message.source, message.tag)) != null; ) {
        probe.succeed(message.envelope);
      }
    }
  }

  private @Nullable Fault refusal(Unexpected message) {
    return refusals.check(message.context, message.envelope.isCollective(), message.tag);
  }

  private void failUnmatched(Wanted wanted, Fault fault) {
    if (wanted instanceof Inbound receive && receive.invitation != null) {
      sourceOf(receive).tell(new Notice.Retract(receive.invitation.topic()));
    }
    wanted.fail(fault);
  }

  private Peer sourceOf(Wanted wanted) {
    return peers.get(wanted.group.worldRank(wanted.source));
  }
}
