package io.roundhouse.internal.matching;

import io.roundhouse.internal.matching.MatchingActor.Block;
import io.roundhouse.internal.matching.MatchingActor.Frame;
import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Handshake;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import io.roundhouse.internal.wire.Ping;
import io.roundhouse.internal.wire.Signature;
import io.roundhouse.internal.wire.Topic;
import java.lang.foreign.MemorySegment;

/** Puts peers' frames and blocks in order, and hands each to what it concerns. */
public final class Arrivals {
  private final Peers peers;
  private final Receiver receiver;
  private final Sender sender;
  private final Revocations revocations;
  private final Mismatches mismatches;
  private final Departures departures;
  private final Failover failover;
  private final Blocks blocks;
  private final Agreements agreements;
  private final Watch watch;
  private final Stalls stalls;

  Arrivals(Matcher matcher) {
    peers = matcher.peers;
    receiver = matcher.receiver;
    sender = matcher.sender;
    revocations = matcher.revocations;
    mismatches = matcher.mismatches;
    departures = matcher.departures;
    failover = matcher.failover;
    agreements = matcher.agreements;
    watch = matcher.watch;
    stalls = matcher.stalls;
    blocks = matcher.blocks();
  }

  /** The progress actor on the first loop calls this itself, which saves a message. */
  public void onBlock(Block block) {
    Peer peer = peers.get(block.link().peer());
    Route route = peer.route(block.rail());
    route.heard = true;
    route.count(Kind.BYTES_RECEIVED, Envelope.inlineBytes(block.memory(), block.offset()));
    if (peer.arrivals.admit(block.memory(), block.offset(), block.length())) {
      blocks.onBlock(peer, block);
      admitEarly(peer);
      if (departures.isClosing()) {
        departures.continueClosing();
      }
    } else {
      blocks.settle(peer);
      Blocks.handBack(peer, block);
    }
  }

  private void admitEarly(Peer peer) {
    for (MemorySegment early; (early = peer.arrivals.next()) != null; ) {
      onNumberedFrame(peer, early, 0, (int) early.byteSize());
    }
    if (peer.arrivals.hasEarly()) {
      // The missing frame may be a block that waits for room.
      blocks.stopHolding();
    }
  }

  void onFrame(Frame frame) {
    Channel channel = frame.channel();
    Peer peer = peers.get(channel.peer());
    MemorySegment ring = frame.ring();
    Route route = peer.route(channel.rail());
    route.heard = true;
    byte kind = Frames.kind(ring, frame.offset());
    if (kind == Frames.ENVELOPE) {
      route.count(Kind.BYTES_RECEIVED, Envelope.inlineBytes(ring, frame.offset()));
    }
    if (!Frames.isNumbered(kind)) {
      onLinkFrame(peer, route, frame, kind);
    } else {
      if (peer.arrivals.admit(ring, frame.offset(), frame.length())) {
        onNumberedFrame(peer, ring, frame.offset(), frame.length());
      }
      admitEarly(peer);
    }
    if (frame.release() != Frame.NO_RELEASE) {
      route.rail.accept(new RailActor.Release(channel, frame.release()));
    }
  }

  private void onLinkFrame(Peer peer, Route route, Frame frame, byte kind) {
    switch (kind) {
      case Frames.GRANT ->
          sender.onGrant(peer, frame.channel(), Grant.read(frame.ring(), frame.offset()));
      case Frames.ADVERTISEMENT ->
          peer.advertisements.add(
              frame.channel(), Advertisement.read(frame.ring(), frame.offset()));
      case Frames.PING -> route.rail.accept(new RailActor.Post(frame.channel(), Ping.ANSWER));
      case Frames.PONG -> Health.onPong(route, frame.channel());
      case Frames.ACKNOWLEDGEMENT -> {}
      default -> throw new IllegalStateException("a frame of unknown kind " + kind);
    }
  }

  private void onNumberedFrame(Peer peer, MemorySegment ring, long frame, int length) {
    if (Frames.kind(ring, frame) != Frames.ENVELOPE) {
      onNotice(peer, NoticeFrame.read(ring, frame, length));
      return;
    }
    Envelope envelope = Envelope.read(ring, frame);
    if (envelope.isCollective()) {
      blocks.settle(peer);
    }
    if (receiver.onFrame(peer, envelope, ring, frame)) {
      mismatches.onUnexpected(envelope);
    }
  }

  private void onNotice(Peer peer, Notice notice) {
    switch (notice) {
      case Notice.Credit credit -> sender.onCredit(peer, credit);
      case Notice.Decline(long message) -> sender.onDeclined(peer, message);
      case Notice.Adopted(long message) -> sender.onAdopted(peer, message);
      case Notice.Retract(Topic topic) -> sender.onRetract(peer, topic);
      case Notice.Retracted(Topic topic) -> Advertiser.onRetracted(peer, topic);
      case Notice.Reject(long message, Fault fault) -> sender.onRejected(peer, message, fault);
      case Notice.Revoke revoke -> revocations.onNotice(revoke);
      case Notice.Inquiry(long context, long collective, int source, Signature signature) ->
          mismatches.onPeerCalled(context, collective, source, signature);
      case Notice.LinkLost link -> failover.onLinkLost(peer, link);
      case Notice.Negotiation(Handshake handshake) ->
          peer.route(handshake.toRail()).rail.accept(new RailActor.Negotiate(peer.rank, handshake));
      case Notice.Failed(Fault fault) -> watch.onNews(fault);
      case Notice.Ballot ballot -> agreements.onBallot(peer, ballot);
      case Notice.Query query -> stalls.onQuery(peer, query);
      case Notice.Answer answer -> stalls.onAnswer(answer);
      case Notice.Matched(long message) -> sender.onMatched(peer, message);
      case Notice.Closing() -> departures.onPeerClosing(peer);
      case Notice.Farewell() -> peer.farewellReceived = true;
    }
  }
}
