package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.traffic.BlockReceiver;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Contexts;
import io.roundhouse.internal.traffic.Delivery;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.traffic.Sender;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Transfers;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.transfer.Wanted;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import io.roundhouse.internal.wire.Topic;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.agrona.concurrent.NanoClock;

/** Every message of a rank passes through here. It owns the queues, the order and the credit. */
public final class MessagingActor extends LoopActor<MessagingActor.Command> {
  /** What is not on the path of a message. Those come to the other {@link Messaging} addresses. */
  public sealed interface Command {}

  /** Posts a probe. */
  public record Look(Probe probe) implements Command {}

  /** Fails a receive or probe, unless it has been matched. */
  public record Cancel(Wanted wanted, Fault fault) implements Command {}

  /** Posts a probe, and cancels it once the rails have been polled. */
  public record Glance(Probe probe) implements Command {}

  /** Waits for a rank to fail. */
  public record AwaitFailure(FailureWatch.Watcher watcher) implements Command {}

  /** Ends an {@link AwaitFailure}, unless that has been answered. */
  public record CancelWatch(FailureWatch.Watcher watcher, Fault fault) implements Command {}

  /** Brings the news that this rank ends the job to all others. */
  public record AbortJob(Notice.Aborted notice) implements Command {}

  /**
   * Says why peers are about to end. This rank ends only on the notice, which it may have to relay.
   */
  public record JobEnded(Notice.Aborted notice) implements Command {}

  /** A call that makes a communicator with this context is about to start. */
  public record Expect(long context) implements Command {}

  /** A communicator has been made. */
  public record Open(Group group) implements Command {}

  /**
   * A communicator is closed and has no collective pending, or was not made. Its sends and receives
   * go on.
   */
  public record Forget(long context) implements Command {}

  /** A collective has failed on this rank, or the program ends the communicator. */
  public record Revoke(Group group, long collective, Fault fault) implements Command {}

  /** Sends a notice to another rank. */
  public record Tell(int rank, Notice notice) implements Command {}

  /** Brings a query to these ranks. */
  public record Ask(BitSet ranks, Notice.Query query) implements Command {}

  /** Sends an answer back the way that its query came. */
  public record Reply(Notice.Answer answer) implements Command {}

  /** Links to a rank and checks for a while that it answers, so that its failure is noticed. */
  public record Watch(int rank) implements Command {}

  /** Gives a rank up, as another says that it has failed. */
  public record Disconnect(int rank, Fault fault) implements Command {}

  /**
   * The control plane has lost a peer: it has ended, it is silent, or it has given this rank up.
   */
  public record PeerLost(Fault fault) implements Command {}

  /**
   * Lists what waits.
   *
   * @param overdueAfter empty unless overdue transfers are to be counted as reported
   * @param alsoReported whether those that have been reported count again
   */
  public record ListWaits(
      long now, Optional<Duration> overdueAfter, boolean alsoReported, Consumer<WaitList> reply)
      implements Command {}

  /** Has the pending sends go on from copies of their data, and replies whether there was room. */
  public record CopySends(Consumer<Boolean> reply) implements Command {}

  /** Fails what has waited since then, or longer. */
  public record Expire(long sinceNanos, Duration limit) implements Command {}

  /** Checks the health of network routes. */
  public record Tick() implements Command {}

  /** Finishes the pending sends and takes leave of the peers. */
  public record Close(Runnable whenDone) implements Command {}

  /** The membership actor has sent all that it had to before this rank closes. */
  public record AllTold() implements Command {}

  /** Fails everything, now and from now on. */
  public record Abort(Fault fault) implements Command {}

  private record Resume(Runnable slice) implements Command {}

  /**
   * What the messaging actor works with.
   *
   * @param control sends a step of a link's set-up over the control plane
   * @param failRank ends this rank's part in the job
   * @param onFailedRanks gets the ranks that are known to be gone
   * @param onAborted ends this process, as another rank has ended the job
   * @param deferred see {@link EventLoop#defer}
   */
  public record Wiring(
      Settings settings,
      Topology topology,
      List<RailContext> rails,
      ActorRef<News> membership,
      ActorRef<Observation> watchdog,
      BiConsumer<Integer, LinkSetup> control,
      Consumer<Fault> failRank,
      Consumer<BitSet> onFailedRanks,
      Consumer<Notice.Aborted> onAborted,
      Executor deferred,
      NanoClock clock) {}

  private static final Fault COMMUNICATOR_CLOSED =
      Fault.of(Fault.Kind.OTHER, "the communicator was closed while the call began");

  private final Messaging self;
  private final Wiring wiring;
  private final Contacts contacts;
  private final Contexts contexts = new Contexts();
  private final Refusals refusals = new Refusals();
  private final Relays relays;
  private final Delivery delivery;
  private final Receiver receiver;
  private final Sender sender;
  private final Revocations revocations;
  private final Mismatches mismatches;
  private final BlockReceiver blocks;
  private final Arrivals arrivals;
  private final Departures departures;
  private final Links links;
  private final Waiting waiting;
  private long turnsTaken;

  public MessagingActor(Messaging self, Wiring wiring, Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.wiring = wiring;
    Waits waits = new Waits();
    int rank = wiring.topology.rank();
    contacts =
        new Contacts(wiring.settings, wiring.topology, wiring.rails, refusals, waits, wiring.clock);
    delivery =
        new Delivery(
            slice -> wiring.deferred.execute(() -> self.commands().tell(new Resume(slice))), waits);
    relays = new Relays(contacts, wiring);
    receiver = new Receiver(contacts, refusals, delivery, contexts, waits, rank, wiring.settings);
    sender = new Sender(contacts, refusals, receiver, waits, wiring.settings);
    revocations =
        new Revocations(contacts, refusals, receiver, contexts, relays, wiring.membership);
    mismatches = new Mismatches(receiver, revocations);
    blocks = new BlockReceiver(contacts, receiver, mismatches::onUnexpected);
    arrivals = new Arrivals(contacts, receiver, blocks, mismatches, this::onNotice, wiring.clock);
    departures = new Departures(contacts, refusals, receiver, waits, wiring);
    links = new Links(contacts, sender, departures, wiring);
    waiting = new Waiting(contacts, contexts, receiver, blocks, waits);
    contexts.expect(Group.WORLD);
    contexts.expect(Group.LOBBY);
    listen(self.sends(), sender::send);
    listen(self.receives(), receive -> receiver.receive(receive, true));
    listen(self.rounds(), this::onRound);
    listen(self.arrivals(), this::onArrival);
    listen(self.railEvents(), this::onRailEvent);
    listen(self.chunks(), this::onChunkReport);
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Look(Probe probe) -> receiver.probe(probe);
      case Cancel(Wanted wanted, Fault fault) -> receiver.withdraw(wanted, fault);
      case Glance(Probe probe) -> {
        receiver.probe(probe);
        if (!probe.hasEnded()) {
          wiring.deferred.execute(() -> self.commands().tell(new Cancel(probe, Fault.CANCELLED)));
        }
      }
      case AwaitFailure(FailureWatch.Watcher watcher) -> departures.failures.add(watcher);
      case CancelWatch(FailureWatch.Watcher watcher, Fault fault) ->
          departures.failures.withdraw(watcher, fault);
      case AbortJob(Notice.Aborted notice) -> {
        relays.spread(Group.world(notice.rank(), wiring.topology.pairs().size()).others(), notice);
        departures.onJobEnded(notice);
        // A rank that is still starting has no link yet, and would first see its other peers end.
        departures.tellOfJobEnd();
      }
      case JobEnded(Notice.Aborted notice) -> departures.onJobEnded(notice);
      case Expect(long context) -> contexts.expect(context);
      case Open(Group group) -> {
        contexts.open(group);
        mismatches.open(group);
      }
      case Forget(long context) -> {
        mismatches.forget(context);
        receiver.close(context);
        refusals.forget(context);
      }
      case Revoke(Group group, long collective, Fault fault) ->
          revocations.announce(group, collective, fault);
      case Tell(int rank, Notice notice) -> contacts.get(rank).peer.tell(notice);
      case Ask(BitSet ranks, Notice.Query query) -> relays.spread(ranks, query);
      case Reply(Notice.Answer answer) -> relays.answer(answer);
      case Watch(int rank) -> contacts.get(rank).routes.markActive();
      case Disconnect(int rank, Fault fault) ->
          departures.disconnect(contacts.getUnlinked(rank), fault, true);
      case PeerLost(Fault fault) -> onPeerLost(fault);
      case ListWaits order -> {
        WaitList list = waiting.list(order);
        departures.serveWildcards();
        relays.onTick();
        order.reply.accept(list);
      }
      case CopySends(Consumer<Boolean> reply) -> reply.accept(copySends());
      case Expire(long sinceNanos, Duration limit) -> waiting.expire(sinceNanos, limit);
      case Tick() -> {
        blocks.onTick();
        links.checkHealth();
        relays.onTick();
      }
      case Close(Runnable whenDone) -> departures.close(whenDone);
      case AllTold() -> departures.onAllTold();
      case Abort(Fault fault) -> departures.abort(fault);
      case Resume(Runnable slice) -> slice.run();
    }
    continueIfClosing();
  }

  private void onPeerLost(Fault fault) {
    Contact contact = contacts.getUnlinked(fault.rank());
    boolean silent = fault.kind() == Fault.Kind.RANK_SILENT;
    if (!silent) {
      contact.routes.all().forEach(route -> route.rail.tell(new RailActor.PeerEnded(fault.rank())));
    }
    // A rank that was never reached may have left in good order; whoever needs it finds out.
    departures.disconnect(contact, fault, silent || contact.routes.anyEverUp());
  }

  private boolean copySends() {
    try {
      contacts.known().forEach(Contact::copySources);
      return true;
    } catch (OutOfMemoryError e) {
      return false;
    }
  }

  private void onRound(Transfers round) {
    boolean onRemoteMemory = round.delivery == Round.Delivery.REMOTE_MEMORY;
    if (!onRemoteMemory) {
      blocks.settle();
    }
    if (!mismatches.onRound(round.group, round.sequence, round.call)) {
      round.refuse(COMMUNICATOR_CLOSED);
      return;
    }
    for (Outbound send : round.sends) {
      sender.send(send);
    }
    for (Inbound receive : round.receives) {
      if (onRemoteMemory) {
        blocks.receive(receive);
      } else if (round.delivery == Round.Delivery.IN_TURNS) {
        receive.takeTurn(turnsTaken++);
        receiver.receive(receive, false);
      } else {
        // In a round that also sends, the ranks keep step, and the envelope is on its way already.
        receiver.receive(receive, round.sends.length == 0);
      }
    }
    round.onStarted();
  }

  private void onArrival(Arrival arrival) {
    arrivals.onArrival(arrival);
    continueIfClosing();
  }

  private void onRailEvent(RailEvent event) {
    switch (event) {
      case RailEvent.Passed(Link link, int rail, long position) ->
          contacts.get(link.peer()).release(link, rail, position, false);
      case RailEvent.Room(Lane lane, boolean isFull) -> links.onRoom(lane, isFull);
      case RailEvent.Idle() -> blocks.stopHolding();
      case RailEvent.LinkUp(Lane lane) -> links.onUp(lane);
      case RailEvent.LinkDown link -> links.onDown(link);
      case RailEvent.Delayed(int peer, int rail, String cause) ->
          contacts.get(peer).routes.on(rail).onDelayed(cause);
      case RailEvent.Relay(int peer, LinkSetup setup) -> links.relay(peer, setup);
      case RailEvent.Unsent(Lane lane, OutgoingFrame frame) -> links.onUnsent(lane, frame);
      case RailEvent.Disconnected(int peer) -> departures.onDisconnected(contacts.get(peer));
    }
    continueIfClosing();
  }

  private void onChunkReport(ChunkReport report) {
    Contact contact = contacts.get(report.peer());
    switch (report) {
      case ChunkReport.Drained drained ->
          contact.largeReceives.onDrained(drained.pull(), drained.fault());
      case ChunkReport.Filled filled -> contact.largeSends.onFilled(filled);
      case ChunkReport.Withdrawn withdrawn -> contact.largeSends.onWithdrawn(withdrawn.message());
      case ChunkReport.Adopted adopted -> contact.peer.tell(new Notice.Adopted(adopted.message()));
      case ChunkReport.Regranted regranted -> contact.largeSends.onRegranted(regranted);
      case ChunkReport.Unfilled unfilled -> contact.losses.keep(unfilled.chunk());
      case ChunkReport.Detached detached -> contact.largeReceives.onDetached(detached.message());
      case ChunkReport.Unpulled unpulled ->
          contact.largeReceives.onUnpulled(unpulled.pull(), unpulled.granted());
    }
    continueIfClosing();
  }

  private void onNotice(Contact from, Notice notice) {
    Peer peer = from.peer;
    switch (notice) {
      case Notice.Credit credit -> {
        peer.credits(credit.collective()).onCredit(credit);
        sender.resume(from);
      }
      case Notice.Matched(long message) -> from.largeSends.onMatched(message);
      case Notice.Adopted(long message) -> from.largeSends.onAdopted(message);
      case Notice.Done(long message) -> from.largeSends.onReceiverDone(message, null);
      case Notice.Reject(long message, Fault fault) ->
          from.largeSends.onReceiverDone(message, fault);
      case Notice.Retract(Topic topic) -> {
        // The answer's number tells an advertisement that is still on its way from a later one.
        from.advertisements.end(
            topic.context(), topic.tag(), topic.collective(), peer.nextSequence());
        peer.tell(new Notice.Retracted(topic));
      }
      case Notice.Retracted(Topic topic) -> from.advertiser.onRetracted(topic);
      case Notice.LinkLost link -> links.onLost(from, link);
      case Notice.FellBack(String warning) -> links.fallback.warn(warning);
      case Notice.Negotiation(LinkSetup setup) ->
          from.routes
              .on(setup.toRail())
              .rail
              .tell(new RailActor.Negotiate(peer.rank, setup, () -> {}));
      case Notice.Revoke revoke -> revocations.onNotice(revoke);
      case Notice.Relay relay -> {
        onNotice(from, relay.notice());
        relays.onRelay(peer, relay);
      }
      case Notice.Relayed(long id) -> relays.onRelayed(id);
      case Notice.Returned(long message, boolean intact) ->
          from.largeReceives.onReturned(message, intact);
      case Notice.Failed(Fault fault) -> wiring.membership.tell(new News.Accused(fault));
      case Notice.Ballot ballot -> wiring.membership.tell(new News.Voted(peer.rank, ballot));
      case Notice.Inquiry asked -> {
        if (!mismatches.onPeerCalled(
            asked.context(), asked.collective(), asked.source(), asked.signature())) {
          wiring.watchdog.tell(new Observation.Inquired(asked));
        }
      }
      case Notice.Query query -> {
        relays.onQuery(peer.rank, query);
        wiring.watchdog.tell(
            new Observation.Asked(
                query,
                mismatches.hasEntered(query.context(), query.collective()),
                waiting.longest(wiring.clock.nanoTime())));
      }
      case Notice.Answer answer -> relays.answer(answer);
      case Notice.Aborted aborted -> {
        departures.onJobEnded(aborted);
        wiring.onAborted.accept(aborted);
      }
      case Notice.Closing() -> departures.onPeerClosing(from);
      case Notice.Farewell() -> departures.onFarewell(from);
    }
  }

  private void continueIfClosing() {
    if (departures.isClosing()) {
      departures.continueClosing(delivery.isCopying() || !relays.isIdle());
    }
  }
}
