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
import io.roundhouse.internal.traffic.Delivery;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.traffic.Sender;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Transfer;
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
import java.util.List;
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
  public record Cancel(Wanted wanted) implements Command {}

  /** A communicator has been made. */
  public record Open(Group group) implements Command {}

  /** A communicator has been closed. What is pending on it goes on. */
  public record Forget(Group group) implements Command {}

  /** A collective has failed on this rank, or the program ends the communicator. */
  public record Revoke(Group group, long collective, Fault fault) implements Command {}

  /** Sends a notice to another rank. */
  public record Tell(int rank, Notice notice) implements Command {}

  /** Sends a query, or says that the rank has left. */
  public record Ask(int rank, Notice.Query query) implements Command {}

  /** Links to a rank and checks for a while that it answers, so that its failure is noticed. */
  public record Watch(int rank) implements Command {}

  /** Gives a rank up, as another says that it has failed. */
  public record Disconnect(int rank, Fault fault) implements Command {}

  /** The control connection to a peer has ended. */
  public record PeerLost(int peer, String cause) implements Command {}

  /** Lists what waits. */
  public record ListWaits(long now, Waits.Filter filter, Consumer<Waits.Found> reply)
      implements Command {}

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
   * @param deferred see {@link EventLoop#defer}
   */
  public record Wiring(
      Settings settings,
      Topology topology,
      List<RailContext> rails,
      ActorRef<News> membership,
      ActorRef<Observation> watchdog,
      BiConsumer<Integer, LinkSetup> control,
      Executor deferred,
      NanoClock clock) {}

  private final Wiring wiring;
  private final Contacts contacts;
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
    this.wiring = wiring;
    Refusals refusals = new Refusals();
    contacts = new Contacts(wiring.settings, wiring.topology, wiring.rails, refusals, wiring.clock);
    delivery =
        new Delivery(
            slice -> wiring.deferred.execute(() -> self.commands().tell(new Resume(slice))));
    receiver = new Receiver(contacts, refusals, delivery, wiring.settings);
    sender = new Sender(contacts, refusals, receiver, wiring.settings);
    revocations = new Revocations(contacts, refusals, receiver, wiring.membership);
    mismatches = new Mismatches(receiver, revocations);
    blocks = new BlockReceiver(contacts, receiver, mismatches::onUnexpected);
    arrivals = new Arrivals(contacts, receiver, blocks, mismatches, this::onNotice, wiring.clock);
    departures = new Departures(contacts, refusals, receiver, wiring);
    links = new Links(contacts, sender, departures, wiring);
    waiting = new Waiting(contacts, receiver, blocks);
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
      case Cancel(Wanted wanted) -> receiver.cancel(wanted);
      case Open(Group group) -> mismatches.open(group);
      case Forget(Group group) -> mismatches.forget(group);
      case Revoke(Group group, long collective, Fault fault) ->
          revocations.announce(group, collective, fault);
      case Tell(int rank, Notice notice) -> contacts.get(rank).peer.tell(notice);
      case Ask(int rank, Notice.Query query) -> ask(contacts.get(rank).peer, query);
      case Watch(int rank) -> contacts.get(rank).routes.markActive();
      case Disconnect(int rank, Fault fault) ->
          departures.disconnect(contacts.get(rank), fault, true);
      case PeerLost(int peer, String cause) -> {
        // A rank that was never reached may have left in good order; whoever needs it finds out.
        Contact contact = contacts.get(peer);
        departures.disconnect(
            contact, Fault.rankFailed(peer, "has ended: " + cause), contact.routes.anyEverUp());
      }
      case ListWaits list -> {
        departures.serveWildcards();
        list.reply.accept(waiting.list(list.now, list.filter));
      }
      case Expire(long sinceNanos, Duration limit) -> waiting.expire(sinceNanos, limit);
      case Tick() -> {
        blocks.onTick();
        links.checkHealth();
      }
      case Close(Runnable whenDone) -> departures.close(whenDone);
      case AllTold() -> departures.onAllTold();
      case Abort(Fault fault) -> departures.abort(fault);
      case Resume(Runnable slice) -> slice.run();
    }
    continueIfClosing();
  }

  @Override
  protected void onFault(Object message, Throwable cause) {
    Fault fault = Fault.internal(wiring.topology.rank(), cause);
    departures.abort(fault);
    // The message's transfers may be in no queue yet. Those that are have ended with the abort.
    if (message instanceof Transfer transfer) {
      transfer.fail(fault);
    } else if (message instanceof Look(Probe probe)) {
      probe.fail(fault);
    } else if (message instanceof Transfers round) {
      round.failAll(fault);
    }
  }

  private void onRound(Transfers round) {
    boolean onRemoteMemory = round.delivery == Round.Delivery.REMOTE_MEMORY;
    if (!onRemoteMemory) {
      blocks.settle();
    }
    mismatches.onRound(round.group, round.sequence, round.call);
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
      case Notice.Negotiation(LinkSetup setup) ->
          from.routes.on(setup.toRail()).rail.tell(new RailActor.Negotiate(peer.rank, setup));
      case Notice.Revoke revoke ->
          revocations.apply(revoke, mismatches.group(revoke.context()), false);
      case Notice.Failed(Fault fault) -> wiring.membership.tell(new News.Accused(fault));
      case Notice.Ballot ballot -> wiring.membership.tell(new News.Voted(peer.rank, ballot));
      case Notice.Inquiry asked -> {
        if (!mismatches.onPeerCalled(
            asked.context(), asked.collective(), asked.source(), asked.signature())) {
          wiring.watchdog.tell(new Observation.Inquired(asked));
        }
      }
      case Notice.Query query ->
          wiring.watchdog.tell(
              new Observation.Asked(
                  peer.rank,
                  query,
                  mismatches.hasEntered(query.context(), query.collective()),
                  waiting.list(wiring.clock.nanoTime(), (_, _) -> false).longest()));
      case Notice.Answer answer -> wiring.watchdog.tell(new Observation.Answered(answer));
      case Notice.Closing() -> departures.onPeerClosing(from);
      case Notice.Farewell() -> departures.onFarewell(from);
    }
  }

  private void ask(Peer peer, Notice.Query query) {
    if (peer.departure() == null) {
      peer.tell(query);
    } else {
      wiring.watchdog.tell(new Observation.Absent(query));
    }
  }

  private void continueIfClosing() {
    if (departures.isClosing()) {
      departures.continueClosing(delivery.isCopying());
    }
  }
}
