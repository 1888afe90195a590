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
  private final Matcher matcher;

  Arrivals(Matcher matcher) {
    this.matcher = matcher;
  }

  /** The progress actor on the first loop calls this itself, which saves a message. */
  public void onBlock(Block block) {
    Peer peer = matcher.peers.get(block.link().peer());
    Route route = peer.route(block.rail());
    route.heard = true;
    route.count(Kind.BYTES_RECEIVED, Envelope.inlineBytes(block.memory(), block.offset()));
    if (peer.arrivals.admit(block.memory(), block.offset(), block.length())) {
      matcher.blocks.onBlock(peer, block);
      admitEarly(peer);
      if (matcher.departures.isClosing()) {
        matcher.departures.continueClosing();
      }
    } else {
      matcher.blocks.settle(peer);
      Blocks.handBack(peer, block);
    }
  }

  private void admitEarly(Peer peer) {
    for (MemorySegment early; (early = peer.arrivals.next()) != null; ) {
      onNumberedFrame(peer, early, 0, (int) early.byteSize());
    }
    if (peer.arrivals.hasEarly()) {
      // The missing frame may be a block that waits for room.
      matcher.blocks.stopHolding();
    }
  }

  void onFrame(Frame frame) {
    Channel channel = frame.channel();
    Peer peer = matcher.peers.get(channel.peer());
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
          matcher.sender.onGrant(peer, frame.channel(), Grant.read(frame.ring(), frame.offset()));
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
      matcher.blocks.settle(peer);
    }
    if (matcher.receiver.onFrame(peer, envelope, ring, frame)) {
      matcher.mismatches.onUnexpected(envelope);
    }
  }

  private void onNotice(Peer peer, Notice notice) {
    switch (notice) {
      case Notice.Credit credit -> matcher.sender.onCredit(peer, credit);
      case Notice.Decline(long message) -> matcher.sender.onDeclined(peer, message);
      case Notice.Adopted(long message) -> matcher.sender.onAdopted(peer, message);
      case Notice.Retract(Topic topic) -> matcher.sender.onRetract(peer, topic);
      case Notice.Retracted(Topic topic) -> Advertiser.onRetracted(peer, topic);
      case Notice.Reject(long message, Fault fault) ->
          matcher.sender.onRejected(peer, message, fault);
      case Notice.Revoke revoke -> matcher.revocations.onNotice(revoke);
      case Notice.Inquiry(long context, long collective, int source, Signature signature) ->
          matcher.mismatches.onPeerCalled(context, collective, source, signature);
      case Notice.LinkLost link -> matcher.failover.onLinkLost(peer, link);
      case Notice.Negotiation(Handshake handshake) ->
          peer.route(handshake.toRail()).rail.accept(new RailActor.Negotiate(peer.rank, handshake));
      case Notice.Failed(Fault fault) -> matcher.watch.onNews(fault);
      case Notice.Ballot ballot -> matcher.agreements.onBallot(peer, ballot);
      case Notice.Query query -> matcher.stalls.onQuery(peer, query);
      case Notice.Answer answer -> matcher.stalls.onAnswer(answer);
      case Notice.Matched(long message) -> matcher.sender.onMatched(peer, message);
      case Notice.Closing() -> matcher.departures.onPeerClosing(peer);
      case Notice.Farewell() -> peer.farewellReceived = true;
    }
  }
}
