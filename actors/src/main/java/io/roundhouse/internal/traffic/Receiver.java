package io.roundhouse.internal.traffic;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.match.Posted;
import io.roundhouse.internal.match.UnexpectedMessages;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.transfer.Wanted;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The receiving side: pairs envelopes with receives and probes by MPI's rules. */
public final class Receiver {
  /** Collectives have queues of their own, out of the wildcards' reach. */
  private static final class Queues {
    final Posted<Inbound> receives = new Posted<>();
    final UnexpectedMessages<Stored> messages = new UnexpectedMessages<>();
  }

  private final Contacts contacts;
  private final Refusals refusals;
  private final Delivery delivery;
  private final Queues pointToPoint = new Queues();
  private final Queues collective = new Queues();
  private final Posted<Probe> probes = new Posted<>();

  private final Contexts contexts;
  private final Waits waits;
  private final Unreceived unreceived;
  private final Fault closedHere;

  private final int mostWaiting;

  /** A receive with more room than this is advertised. */
  private final long advertisedAbove;

  private Runnable beforeScan = () -> {};

  public Receiver(
      Contacts contacts,
      Refusals refusals,
      Delivery delivery,
      Contexts contexts,
      Waits waits,
      int rank,
      Settings settings) {
    this.contexts = contexts;
    this.waits = waits;
    unreceived = new Unreceived(rank);
    closedHere =
        Fault.of(
            Fault.Kind.OTHER, "its receiver, world rank " + rank + ", has closed the communicator");
    this.contacts = contacts;
    this.refusals = refusals;
    this.delivery = delivery;
    mostWaiting = settings.limits().transfers();
    advertisedAbove =
        settings.messages().receiverFirst() ? settings.messages().eagerLimit() : Long.MAX_VALUE;
  }

  /** Lets what is kept elsewhere join the queues before they are searched for faults. */
  void beforeEachScan(Runnable action) {
    beforeScan = action;
  }

  /** With {@code mayAdvertise}, a large receive that has to wait tells its sender. */
  public void receive(Inbound receive, boolean mayAdvertise) {
    Posted<Inbound> posted = receive.call == null ? pointToPoint.receives : collective.receives;
    if (!receiveStored(receive)
        && await(receive, posted)
        && mayAdvertise
        && receive.sink().target.bytes() > advertisedAbove) {
      advertise(receive, posted);
    }
  }

  /** Returns false if the receive has to wait. */
  boolean receiveStored(Inbound receive) {
    if (refusals.refuses(receive)) {
      return true;
    }
    UnexpectedMessages<Stored> messages =
        receive.call == null ? pointToPoint.messages : collective.messages;
    Stored message = messages.find(receive.context, receive.member, receive.tag);
    if (message == null) {
      return false;
    }
    messages.remove(message);
    unlist(message);
    delivery.acceptStored(message, receive);
    return true;
  }

  public void probe(Probe probe) {
    if (refusals.refuses(probe)) {
      return;
    }
    Stored message = pointToPoint.messages.find(probe.context, probe.member, probe.tag);
    if (message == null) {
      await(probe, probes);
    } else {
      probe.succeed(message.envelope);
    }
  }

  /** Fails a receive or probe, unless it has been matched. */
  public void withdraw(Wanted wanted, Fault fault) {
    boolean wasWaiting =
        wanted instanceof Inbound receive
            ? (receive.call == null ? pointToPoint : collective).receives.remove(receive)
            : probes.remove((Probe) wanted);
    if (wasWaiting) {
      failUnmatched(wanted, fault);
    }
  }

  /**
   * Drops a closed communicator's stored messages, and those that come later and find no receive.
   */
  public void close(long context) {
    List<Envelope> dropped = drop(contexts.storedIn(context).toList(), _ -> closedHere);
    unreceived.onCommunicatorClosed(contexts.group(context), dropped);
    contexts.forget(context);
  }

  /** Returns whether the message is unexpected. Afterwards its frame may be released. */
  public boolean onEnvelope(Contact from, Envelope envelope, Arrival frame) {
    Inbound receive = takeReceive(envelope);
    RailActor.Advertise started =
        from.advertiser.isEmpty() ? null : from.advertiser.onEnvelope(envelope, receive);
    if (!envelope.eager()) {
      onLargeEnvelope(from, envelope, receive, started);
    } else if (receive != null) {
      Delivery.acceptEager(from, envelope, receive, frame);
    } else {
      Span payload = Contiguous.allocate(envelope.type(), (int) envelope.bytes());
      payload.write(
          0, frame.ring(), frame.offset() + envelope.headerBytes(), (int) envelope.bytes());
      store(new Stored(from, envelope, payload, null));
    }
    return receive == null;
  }

  void onOwnSend(Contact self, Outbound send, Envelope envelope) {
    Inbound receive = takeReceive(envelope);
    if (receive != null) {
      self.peer.creditFor(envelope);
      delivery.acceptOwn(send, envelope, receive);
    } else if (envelope.eager()) {
      Span payload = Contiguous.allocate(envelope.type(), (int) envelope.bytes());
      try {
        Span.copy(send.source().span(), send.source().offset(), payload, 0, envelope.bytes());
      } catch (RuntimeException | Error e) {
        self.peer.creditFor(envelope);
        send.fail(Fault.unreadable(e));
        return;
      }
      store(new Stored(self, envelope, payload, null));
      send.succeed();
    } else {
      store(new Stored(self, envelope, Extent.NONE.span(), send));
    }
  }

  boolean awaitsCollectives() {
    return !collective.receives.isEmpty();
  }

  /** The oldest stored message of a collective, if there is one. */
  public @Nullable Stored storedCollective(long context, long sequence) {
    return collective.messages.find(context, Entry.ANY, sequence);
  }

  /** Fails the unmatched receives and probes on which the verdict has a fault. */
  public void failWaiting(Selection verdict) {
    beforeScan.run();
    for (Posted<? extends Wanted> posted :
        List.of(pointToPoint.receives, collective.receives, probes)) {
      for (Wanted wanted : posted.takeAll(waiting -> verdict.on(waiting) != null)) {
        failUnmatched(wanted, Objects.requireNonNull(verdict.on(wanted)));
      }
    }
  }

  /** Drops the stored messages of a communicator that can no longer be received. */
  public void dropRefused(long context) {
    drop(contexts.storedIn(context).toList(), this::refusal);
  }

  /** For a rank that refuses everything. Returns the envelopes. */
  public List<Envelope> dropAll() {
    return drop(allStored(), this::refusal);
  }

  public void failOwnSends(Selection selection) {
    drop(allStored(), message -> message.ownSend == null ? null : selection.on(message.ownSend));
  }

  private List<Stored> allStored() {
    return Stream.concat(pointToPoint.messages.all().stream(), collective.messages.all().stream())
        .toList();
  }

  private List<Envelope> drop(List<Stored> messages, Function<Stored, @Nullable Fault> reason) {
    List<Envelope> dropped = new ArrayList<>();
    for (Stored message : messages) {
      Fault fault = reason.apply(message);
      if (fault != null) {
        (message.envelope.isCollective() ? collective : pointToPoint).messages.remove(message);
        unlist(message);
        Delivery.reject(message, fault);
        dropped.add(message.envelope);
      }
    }
    return dropped;
  }

  private void onLargeEnvelope(
      Contact from,
      Envelope envelope,
      @Nullable Inbound receive,
      RailActor.@Nullable Advertise started) {
    from.peer.onLargeMessageBegun();
    if (receive == null) {
      store(new Stored(from, envelope, Extent.NONE.span(), null));
    } else {
      from.largeReceives.start(receive, envelope, started);
      from.peer.creditFor(envelope);
    }
  }

  /** Only a receive that would take its sender's next message on that tag may be advertised. */
  private void advertise(Inbound receive, Posted<Inbound> posted) {
    if (receive.member != Entry.ANY
        && receive.tag != Entry.ANY
        && receive.equals(posted.peek(receive.context, receive.member, receive.tag))) {
      contacts.get(receive.peer()).advertiser.advertise(receive);
    }
  }

  private @Nullable Inbound takeReceive(Envelope envelope) {
    Queues queues = envelope.isCollective() ? collective : pointToPoint;
    return queues.receives.take(envelope.context(), envelope.source(), envelope.tag());
  }

  /** Returns false if it has failed instead. */
  private <W extends Wanted> boolean await(W wanted, Posted<W> posted) {
    // Naming the source also links to it, so that its end is noticed.
    Fault fault = wanted.member == Entry.ANY ? null : contacts.get(wanted.peer()).peer.departure();
    if (fault == null && (posted.size() < mostWaiting || wanted.call != null)) {
      posted.add(wanted);
      waits.add(wanted, Waits.Place.POSTED);
      return true;
    }
    wanted.fail(fault != null ? fault : tooMany(wanted));
    return false;
  }

  private Fault tooMany(Wanted wanted) {
    return Fault.of(
        Fault.Kind.OTHER,
        "%d %ss are pending already, which is the limit (roundhouse.limits.transfers)"
            .formatted(mostWaiting, wanted.verb()));
  }

  private void store(Stored message) {
    Fault refusal = refusal(message);
    if (refusal != null) {
      Delivery.reject(message, refusal);
      return;
    }
    Contexts.Context home = contexts.find(message.context);
    boolean isCollective = message.envelope.isCollective();
    for (Probe probe;
        !isCollective
            && !probes.isEmpty()
            && (probe = probes.take(message.context, message.member, message.tag)) != null; ) {
      probe.succeed(message.envelope);
    }
    if (home == null) {
      Delivery.reject(message, closedHere);
      unreceived.onCommunicatorClosed(null, List.of(message.envelope));
      return;
    }
    home.add(message);
    if (message.ownSend != null) {
      waits.add(message.ownSend, Waits.Place.OFFERED);
    }
    if (isCollective) {
      collective.messages.add(message);
    } else {
      pointToPoint.messages.add(message);
      message.from.peer.onStored();
    }
  }

  private static void unlist(Stored message) {
    Objects.requireNonNull(message.home).remove(message);
    if (!message.envelope.isCollective()) {
      message.from.peer.credits(false).onUnstored();
    }
  }

  private @Nullable Fault refusal(Stored message) {
    return refusals.check(message.context, message.envelope.isCollective(), message.tag);
  }

  private void failUnmatched(Wanted wanted, Fault fault) {
    if (wanted instanceof Inbound receive && receive.member != Entry.ANY) {
      contacts.get(receive.peer()).advertiser.retract(receive);
    }
    wanted.fail(fault);
  }
}
