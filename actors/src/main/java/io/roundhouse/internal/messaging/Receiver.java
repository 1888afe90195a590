package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.match.MatchQueue;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Probe;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Stored;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.operation.Wanted;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The receiving side: pairs envelopes with receives and probes by MPI's rules. */
final class Receiver {
  private final Traffic traffic;
  private final Peers peers;
  private final Contexts contexts;
  private final Bulk bulk;
  private final Unreceived unreceived;
  private final Fault closedHere;

  /** For a collective, whose failure here may be why the communicator is gone. */
  private final Fault goneHere;

  private final int mostWaiting;

  /** A receive with no more room than this is never advertised. */
  private final long advertisedAbove;

  // The program's own, on all communicators.
  private int receivesPosted;
  private int probesPosted;

  private int ownCopies;

  Receiver(Traffic traffic) {
    this.traffic = traffic;
    peers = traffic.peers;
    contexts = traffic.contexts;
    bulk = traffic.bulk;
    unreceived = new Unreceived(traffic.rank);
    closedHere =
        Fault.of(
            Fault.Kind.OTHER,
            "its receiver, world rank " + traffic.rank + ", has closed the communicator");
    goneHere = Fault.of(Fault.Kind.REVOKED, closedHere.reason());
    Settings settings = traffic.wiring.settings();
    mostWaiting = settings.limits().transfers();
    advertisedAbove =
        settings.messages().receiverFirst() ? settings.messages().eagerLimit() : Long.MAX_VALUE;
  }

  /** Why it may not start, or null if it may. */
  static @Nullable Fault refusalOf(Transfer<?> transfer) {
    Fault fault = transfer.context.refusal(transfer.run != null, transfer.tag);
    return fault == null && transfer.run == null && transfer.context.isClosed()
        ? Fault.CLOSED_MEANWHILE
        : fault;
  }

  /** With {@code mayAdvertise}, a large receive that has to wait tells its sender. */
  void receive(Receive<?> receive, boolean mayAdvertise) {
    Context context = receive.context;
    boolean isCollective = receive.run != null;
    Context.Queues queues = context.queues(isCollective);
    Fault fault = context.unusual ? refusalOf(receive) : null;
    Stored message = fault == null ? queues.messages().find(receive.member, receive.tag) : null;
    if (message == null) {
      fault = fault != null ? fault : obstacle(receive, isCollective ? 0 : receivesPosted);
      if (fault != null) {
        receive.fail(fault);
        return;
      }
      queues.receives().add(receive);
      receivesPosted += isCollective ? 0 : 1;
      // Only a receive that would take its sender's next message on that tag may be advertised.
      if (receive.bytes > advertisedAbove
          && mayAdvertise
          && receive.member != Entry.ANY
          && receive.tag != Entry.ANY
          && receive.bytes > peers.get(receive.peer()).eagerLimit
          && receive.equals(queues.receives().find(receive.member, receive.tag))) {
        bulk.with(peers.get(receive.peer())).advertiser().advertise(receive);
      }
      return;
    }
    queues.messages().remove(message);
    Peer from = peers.get(message.peer);
    if (!isCollective) {
      from.credits(false).onUnstored();
    }
    long head = Envelope.head(message.frame, 0);
    int inline = 0;
    if (Envelope.isEager(head)) {
      inline = message.frame.size() - Envelope.headerBytes(head);
      receive.accept(message.frame, 0, message.frame.size());
    } else if (message.ownSend != null) {
      acceptOwn(message.ownSend, message.envelope(), receive);
    } else {
      bulk.with(from).receives().start(receive, message.envelope(), null);
    }
    from.creditFor(isCollective, inline);
  }

  void probe(Probe<?> probe) {
    Fault fault = refusalOf(probe);
    Stored message = probe.context.pointToPoint.messages().find(probe.member, probe.tag);
    if (fault == null && message != null) {
      probe.finish(message.envelope());
    } else if (fault != null || (fault = obstacle(probe, probesPosted)) != null) {
      probe.fail(fault);
    } else {
      probe.context.probes.add(probe);
      probesPosted++;
    }
  }

  /**
   * Takes an envelope whose turn it is. Afterwards its frame may be released.
   *
   * @param route null for a message from this rank itself
   * @param mayWait whether to leave it and return false, if no receive is posted for it
   */
  @CompiledAlone
  boolean onEnvelope(
      Peer from, @Nullable Route route, FrameMemory ring, int frame, int length, boolean mayWait) {
    long head = Envelope.head(ring, frame, length);
    long tag = Envelope.tag(ring, frame);
    int source = Envelope.source(head);
    boolean isCollective = Envelope.isCollective(head);
    Context context = contexts.find(Envelope.context(ring, frame));
    Receive<?> receive =
        context == null ? null : context.queues(isCollective).receives().find(source, tag);
    if (receive != null) {
      unpost(receive);
    } else if (mayWait) {
      return false;
    }
    boolean isEager = Envelope.isEager(head);
    int inline = isEager ? length - Envelope.headerBytes(head) : 0;
    if (route != null) {
      route.count(Counters.Kind.BYTES_RECEIVED, inline);
    }
    if (!isEager || from.advertised > 0) {
      Envelope envelope = Envelope.read(ring, frame, length);
      Bulk.With large = bulk.with(from);
      RailActor.Advertise started = large.advertiser().onEnvelope(envelope, receive);
      if (!isEager) {
        from.onLargeMessageBegun();
        if (receive != null) {
          large.receives().start(receive, envelope, started);
        }
      }
    }
    if (receive == null) {
      store(
          context,
          from,
          isCollective,
          new Stored(from.rank, source, tag, ring.copy(frame, length), null));
      return true;
    }
    from.creditFor(isCollective, inline);
    if (isEager) {
      receive.accept(ring, frame, length);
    }
    return true;
  }

  private void store(@Nullable Context context, Peer from, boolean isCollective, Stored message) {
    if ((context == null || context.unusual) && refuses(context, isCollective, message)) {
      return;
    }
    Objects.requireNonNull(context).queues(isCollective).messages().add(message);
    if (isCollective) {
      Signature mine = context.calls.signatureOf(message.tag);
      if (mine != null && !Envelope.isSigned(message.frame, 0, mine)) {
        traffic.revocations.compare(
            context, message.tag, message.member, message.envelope().signature());
      }
    } else {
      from.onStored();
      showToProbes(context, message);
    }
  }

  /** For a large message from this rank to itself. */
  void onOwnSend(Peer self, Send send) {
    Envelope envelope = send.envelope(0, false, null);
    Receive<?> receive =
        send.context.queues(send.run != null).receives().find(envelope.source(), send.tag);
    if (receive != null) {
      unpost(receive);
      self.creditFor(send.run != null, 0);
      acceptOwn(send, envelope, receive);
      return;
    }
    FrameMemory frame = new FrameMemory(new byte[envelope.frameBytes()]);
    envelope.writeTo(frame, 0);
    traffic.waits.add(send, Waits.Place.OFFERED, send.member, 0);
    store(
        send.context,
        self,
        send.run != null,
        new Stored(self.rank, envelope.source(), send.tag, frame, send));
  }

  /** Whether a large message to this rank itself is being copied. */
  boolean isCopying() {
    return ownCopies > 0;
  }

  /** Fails a receive or probe, unless it has been matched. */
  void withdraw(Wanted<?> wanted, Fault fault) {
    if (wanted instanceof Probe<?> probe && probe.context.probes.contains(probe)) {
      probe.context.probes.remove(probe);
      probesPosted--;
      probe.fail(fault);
    } else if (wanted instanceof Receive<?> receive
        && receive.context.queues(receive.run != null).receives().contains(receive)) {
      unpost(receive);
      if (receive.member != Entry.ANY && peers.get(receive.peer()).advertised > 0) {
        bulk.with(peers.get(receive.peer())).advertiser().retract(receive);
      }
      receive.fail(fault);
    }
  }

  /** Fails those of a communicator's unmatched receives and probes that pass a test. */
  void withdrawAll(Context context, Predicate<Wanted<?>> which, Fault fault) {
    boolean hasLeft = fault.failedRank() != Fault.NO_RANK;
    for (MatchQueue<? extends Wanted<?>> posted : context.posted()) {
      if (!posted.isEmpty()) {
        posted.stream()
            .filter(which)
            .toList()
            .forEach(wanted -> withdraw(wanted, hasLeft ? Hints.explain(fault, wanted) : fault));
      }
    }
  }

  /** Drops a stored message, and fails its send if that is still pending. */
  Envelope drop(Context context, Stored message, Fault fault) {
    Envelope envelope = message.envelope();
    context.queues(envelope.isCollective()).messages().remove(message);
    if (!envelope.isCollective()) {
      peers.get(message.peer).credits(false).onUnstored();
    }
    reject(message, fault);
    return envelope;
  }

  /** Drops a peer's large message, unless a receive has matched it. */
  void onUnsend(Peer from, Notice.Unsend unsend) {
    Context context = contexts.find(unsend.context());
    if (context != null) {
      context.pointToPoint.messages().stream()
          .filter(it -> it.peer == from.rank && Frames.sequence(it.frame, 0) == unsend.message())
          .findFirst()
          .ifPresent(message -> drop(context, message, unsend.fault()));
    }
  }

  /** For a communicator that is revoked, or a rank that refuses everything. */
  List<Envelope> dropAll(Context context, Fault fault) {
    return context.stored().stream().map(message -> drop(context, message, fault)).toList();
  }

  /** Drops its stored messages, and those that come later and find no receive. */
  void close(Context context) {
    traffic.boards.onClosing(context);
    context.close();
    List<Stored> messages = context.pointToPoint.messages().stream().toList();
    unreceived.onCommunicatorClosed(
        context.isMade() ? context.group : null,
        messages.stream().map(message -> drop(context, message, closedHere)).toList());
    forgetIfIdle(context);
  }

  /** For a closed communicator. */
  void forgetIfIdle(Context context) {
    if (context.isIdle()) {
      dropAll(context, goneHere);
      contexts.remove(context);
      traffic.boards.leave(context);
    }
  }

  private void unpost(Receive<?> receive) {
    receive.context.queues(receive.run != null).receives().remove(receive);
    receivesPosted -= receive.run == null ? 1 : 0;
  }

  /** Why it cannot wait for its message, or null if it can. */
  private @Nullable Fault obstacle(Wanted<?> wanted, int posted) {
    // Naming the source also links to it, so that its end is noticed.
    Fault departure = wanted.member == Entry.ANY ? null : peers.get(wanted.peer()).departure();
    if (departure != null) {
      return Hints.explain(departure, wanted);
    }
    return posted < mostWaiting ? null : tooMany(wanted);
  }

  private Fault tooMany(Wanted<?> wanted) {
    return Fault.of(
        Fault.Kind.OTHER,
        "%d %ss are pending already, which is the limit (roundhouse.limits.transfers)"
            .formatted(mostWaiting, wanted.verb()));
  }

  private boolean refuses(@Nullable Context context, boolean isCollective, Stored message) {
    Fault refusal = context == null ? null : context.refusal(isCollective, message.tag);
    if (refusal == null && (context == null || (context.isClosed() && !isCollective))) {
      refusal = isCollective ? goneHere : closedHere;
      unreceived.onCommunicatorClosed(null, List.of(message.envelope()));
      if (context != null) {
        showToProbes(context, message);
      }
    }
    if (refusal != null) {
      reject(message, refusal);
    }
    return refusal != null;
  }

  private void showToProbes(Context context, Stored message) {
    for (Probe<?> probe; (probe = context.probes.find(message.member, message.tag)) != null; ) {
      context.probes.remove(probe);
      probesPosted--;
      probe.finish(message.envelope());
    }
  }

  private void reject(Stored message, Fault refusal) {
    Peer from = peers.get(message.peer);
    Envelope envelope = message.envelope();
    from.creditFor(envelope.isCollective(), envelope.inlineBytes());
    if (message.ownSend != null) {
      message.ownSend.fail(refusal);
    } else if (!envelope.eager()) {
      from.tell(new Notice.Reject(envelope.sequence(), refusal));
      from.onLargeMessageEnded();
    }
  }

  private void acceptOwn(Send send, Envelope envelope, Receive<?> receive) {
    Fault objection = receive.objection(envelope);
    if (objection != null) {
      send.finish(null);
      receive.fail(objection);
    } else {
      ownCopies++;
      traffic.waits.remove(send);
      traffic.waits.remove(receive);
      copyOwn(send, envelope, receive, 0);
    }
  }

  private void copyOwn(Send send, Envelope envelope, Receive<?> receive, long done) {
    long length = Math.min(envelope.bytes() - done, EventLoop.SLICE_BYTES);
    Fault fault = receive.store(done, send.data, done, length);
    if (fault == null && done + length < envelope.bytes()) {
      traffic.resumeLater(() -> copyOwn(send, envelope, receive, done + length));
      return;
    }
    ownCopies--;
    send.finish(fault);
    receive.finish(envelope.source(), envelope.tag(), envelope.bytes(), fault);
  }
}
