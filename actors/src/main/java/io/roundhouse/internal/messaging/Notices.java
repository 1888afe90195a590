package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Arrivals;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import io.roundhouse.internal.wire.Topic;

/** Hands what a peer says, other than messages, to the part or the actor that it concerns. */
final class Notices {
  private final Traffic traffic;
  private final Sweeper sweeper;

  Notices(Traffic traffic, Sweeper sweeper) {
    this.traffic = traffic;
    this.sweeper = sweeper;
  }

  /** For a frame that has no number, since it concerns one link. */
  void onLinkFrame(Peer from, Route route, int rail, Arrivals.Frame frame) {
    if (frame.length == 0) {
      return;
    }
    Link link = frame.inbox.link;
    byte kind = frame.inbox.ring.getByte(frame.offset);
    switch (kind) {
      case Frames.ADVERTISEMENT ->
          from.advertisements.add(
              link, rail, Advertisement.read(frame.inbox.ring, frame.offset, frame.length));
      case Frames.PING -> route.onPing(link);
      case Frames.PONG -> route.onPong(link, traffic.wiring.clock().nanoTime());
      default -> throw new IllegalStateException("a frame of unknown kind " + kind);
    }
  }

  void onNotice(Peer from, Notice notice) {
    // Nearly every job gets these, and a switch over types takes milliseconds to link.
    if (notice instanceof Notice.Credit credit) {
      from.credits(credit.collective()).onCredit(credit);
      traffic.sender.resume(from);
    } else if (notice instanceof Notice.Closing) {
      traffic.departures.onPeerClosing(from);
    } else if (notice instanceof Notice.Farewell) {
      traffic.departures.onFarewell(from);
    } else if (notice instanceof Notice.PanelOffer offer) {
      traffic.boards.onOffer(from, offer);
    } else {
      onOther(from, traffic.bulk.with(from), notice);
    }
  }

  private void onOther(Peer from, Bulk.With large, Notice notice) {
    Messaging at = traffic.at;
    switch (notice) {
      case Notice.LeftBoard(long context) -> traffic.boards.onLeft(from, context);
      case Notice.Credit _, Notice.Closing _, Notice.Farewell _, Notice.PanelOffer _ ->
          onNotice(from, notice);
      case Notice.Matched(long message) -> large.sends().onMatched(message);
      case Notice.Adopted(long message) -> large.sends().onAdopted(message);
      case Notice.Done(long message) -> large.sends().onReceiverDone(message, null);
      case Notice.Reject(long message, Fault fault) -> large.sends().onReceiverDone(message, fault);
      case Notice.Returned(long message, boolean intact) ->
          large.receives().onReturned(message, intact);
      case Notice.Retract(Topic topic) -> {
        // The answer's number tells an advertisement that is still on its way from a later one.
        from.advertisements.end(
            topic.context(), topic.tag(), topic.collective(), from.nextSequence());
        from.tell(new Notice.Retracted(topic));
      }
      case Notice.Retracted(Topic topic) -> large.advertiser().onRetracted(topic);
      case Notice.LinkLost link -> onLinkLost(from, large, link);
      case Notice.FellBack(String warning) -> at.links().tell(new LinkActor.FellBack(warning));
      case Notice.Negotiation(LinkSetup setup) ->
          from.routes
              .on(setup.toRail())
              .rail
              .tell(new RailActor.Negotiate(from.rank, setup, () -> {}));
      case Notice.Unsend unsend -> traffic.receiver.onUnsend(from, unsend);
      case Notice.Hail(boolean isAnswer) when isAnswer ->
          at.membership().tell(new News.Answered(from.rank));
      case Notice.Hail _ -> from.tell(new Notice.Hail(true));
      case Notice.Revoke revoke -> traffic.revocations.onNotice(revoke);
      case Notice.Relay relay -> {
        onOther(from, large, relay.notice());
        at.relays().tell(new RelayActor.Heard(from.rank, relay));
      }
      case Notice.Relayed _, Notice.Answer _ ->
          at.relays().tell(new RelayActor.Heard(from.rank, notice));
      case Notice.Failed failed -> at.membership().tell(new News.Accused(from.rank, failed));
      case Notice.Ballot ballot -> {
        Context context = traffic.contexts.find(ballot.context());
        Group group = context != null && context.isMade() ? context.group : null;
        at.membership().tell(new News.Voted(from.rank, ballot, group));
      }
      case Notice.Inquiry(long id, long call, int source, Signature theirs) -> {
        Context context = traffic.contexts.find(id);
        if (context != null) {
          traffic.revocations.compare(context, call, source, theirs);
        }
      }
      case Notice.Query query -> {
        Context context = traffic.contexts.find(query.context());
        boolean entered =
            context != null
                && query.collective() != Notice.Query.NO_COLLECTIVE
                && context.calls.signatureOf(query.collective()) != null;
        at.relays().tell(new RelayActor.Heard(from.rank, query));
        at.watchdog()
            .tell(
                new Observation.Asked(
                    query, entered, sweeper.longest(traffic.wiring.clock().nanoTime())));
      }
      case Notice.Aborted aborted -> {
        traffic.departures.onJobEnded(aborted);
        traffic.wiring.onAborted().accept(aborted);
      }
    }
  }

  /** The peer has closed its end of a link. */
  private void onLinkLost(Peer peer, Bulk.With large, Notice.LinkLost link) {
    Route route = peer.routes.on(link.rail());
    route.stopUsing(link.epoch());
    route.rail.tell(
        new RailActor.Close(
            peer.rank, link.epoch(), "the peer has closed its end of the link", false));
    large
        .losses()
        .onClosedThere(link.rail(), link.epoch(), link.chunksArrived())
        .forEach(large.receives()::retry);
  }
}
