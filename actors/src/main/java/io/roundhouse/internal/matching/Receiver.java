package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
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
  private final Puller puller;
  private final Queues pointToPoint = new Queues();
  private final Queues collective = new Queues();
  private final Posted<Probe> probes = new Posted<>(Probe.class);

  Receiver(Peers peers, Refusals refusals, Puller puller) {
    this.peers = peers;
    this.refusals = refusals;
    this.puller = puller;
  }

  void receive(Inbound receive) {
    if (isRefused(receive)) {
      return;
    }
    Queues queues = queues(receive.call != null);
    Unexpected message = queues.messages().find(receive.context, receive.source, receive.tag);
    if (message == null) {
      await(receive, queues.receives());
      return;
    }
    queues.messages().remove(message);
    if (message.ownSend != null) {
      acceptOwn(message.peer, message.ownSend, receive);
    } else {
      accept(message.peer, message.envelope, receive, message.payload, 0);
    }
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
      wanted.fail(Fault.of(Fault.Kind.CANCELLED, "it was cancelled"));
    }
  }

  /** Returns whether a receive took it. An eager payload lies in {@code ring} only until then. */
  boolean onEnvelope(Peer peer, Envelope envelope, MemorySegment ring, long payloadOffset) {
    if (!envelope.eager()) {
      peer.openRendezvous++;
    }
    Inbound receive = takeReceive(envelope);
    if (receive != null) {
      accept(peer, envelope, receive, ring, payloadOffset);
    } else {
      MemorySegment payload = Payloads.copyOf(ring, payloadOffset, envelope.inlineBytes());
      store(new Unexpected(peer, envelope, payload, null));
    }
    return receive != null;
  }

  void onOwnSend(Peer self, Outbound send) {
    Envelope envelope = send.envelope();
    Inbound receive = takeReceive(envelope);
    if (receive != null) {
      acceptOwn(self, send, receive);
    } else if (envelope.eager()) {
      MemorySegment payload = Payloads.allocate(envelope.bytes());
      Fault fault = send.read(0, payload, 0, envelope.bytes());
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
    return collective.receives().toList();
  }

  /** Fails the unmatched receives and probes for which {@code verdict} has a fault. */
  void failWaiting(Function<Wanted, @Nullable Fault> verdict) {
    for (Posted<? extends Wanted> posted :
        List.of(pointToPoint.receives(), collective.receives(), probes)) {
      for (Wanted wanted : posted.takeAll(waiting -> verdict.apply(waiting) != null)) {
        Fault fault = verdict.apply(wanted);
        if (fault != null) {
          wanted.fail(fault);
        }
      }
    }
  }

  /** Drops the stored messages that can no longer be received, and returns their envelopes. */
  List<Envelope> dropRefused() {
    List<Envelope> dropped = new ArrayList<>();
    for (Queues queues : List.of(pointToPoint, collective)) {
      for (Unexpected message : queues.messages().takeAll(stored -> refusal(stored) != null)) {
        dropIfRefused(message);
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
    Fault departure =
        wanted.source == Entry.ANY
            ? null
            : peers.get(wanted.group.worldRank(wanted.source)).departure;
    if (departure == null) {
      posted.add(wanted);
    } else {
      wanted.fail(departure);
    }
  }

  private void store(Unexpected message) {
    if (dropIfRefused(message)) {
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

  private boolean dropIfRefused(Unexpected message) {
    Fault refusal = refusal(message);
    if (refusal == null) {
      return false;
    }
    message.peer.creditFor(message.envelope);
    if (message.ownSend != null) {
      message.ownSend.end(refusal);
    } else if (!message.envelope.eager()) {
      message.peer.tell(new Notice.Reject(message.envelope.sequence(), refusal));
      message.peer.endRendezvous();
    }
    return true;
  }

  private void accept(
      Peer peer, Envelope envelope, Inbound receive, MemorySegment payload, long payloadOffset) {
    Fault fault = receive.objection(envelope);
    if (envelope.eager()) {
      if (fault == null) {
        fault = receive.write(0, payload, payloadOffset, envelope.bytes());
      }
      end(receive, envelope, fault);
    } else {
      puller.start(peer, receive, envelope, fault);
    }
    peer.creditFor(envelope);
  }

  private static void acceptOwn(Peer self, Outbound send, Inbound receive) {
    Fault objection = receive.objection(send.envelope());
    Fault copyFault = objection == null ? receive.copyFrom(send.source) : null;
    self.creditFor(send.envelope());
    send.end(copyFault);
    end(receive, send.envelope(), objection != null ? objection : copyFault);
  }

  private static void end(Inbound receive, Envelope envelope, @Nullable Fault fault) {
    if (fault == null) {
      receive.succeed(envelope);
    } else {
      receive.fail(fault);
    }
  }
}
