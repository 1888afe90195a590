package io.roundhouse.internal.matching;

import io.roundhouse.internal.matching.MatchingActor.Block;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.BlockLane;
import io.roundhouse.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.List;

/**
 * Rounds on remote memory. A payload is written into the peer's next block and is read where it
 * lies, in turn: no receive is posted and nothing is looked up. Collective actors call this on the
 * matching actor's event loop.
 *
 * <p>All communicators share a link's blocks. So whenever the next block is not the one awaited, or
 * anything out of the ordinary happens, blocks are <em>settled</em>: they become unexpected
 * messages, and those who await them become posted receives.
 */
public final class Blocks {
  private static final int HAND_BACK_BYTES = BlockLane.BYTES / 4;

  /** At least a block's header and padding. */
  private static final int SLACK_BYTES = 128;

  private final Peers peers;
  private final Sender sender;
  private final Receiver receiver;
  private final Mismatches mismatches;
  private final List<Peer> unsettled = new ArrayList<>();

  /** Whether blocks that nobody awaits stay where they are, which holds their sender back. */
  private boolean holding;

  private int held;

  Blocks(Peers peers, Sender sender, Receiver receiver, Mismatches mismatches) {
    this.peers = peers;
    this.sender = sender;
    this.receiver = receiver;
    this.mismatches = mismatches;
    receiver.beforeEachScan(this::settle);
  }

  /** Starts a round's transfers. Some may end before this returns. */
  public void exchange(Transfers round) {
    mismatches.onRound(round.group(), round.sequence, round.call());
    for (int i = 0; i < round.sends.size(); i++) {
      Outbound send = round.sends.get(i);
      send.asBlock = true;
      sender.send(send);
    }
    holding = true;
    for (int i = 0; i < round.receives.size(); i++) {
      Inbound receive = round.receives.get(i);
      if (!receiver.receiveStored(receive)) {
        take(peers.get(receive.group.worldRank(receive.source)), receive);
      }
    }
  }

  /** Whether a sender may be waiting for blocks that nobody here has asked for. */
  public boolean holdsAny() {
    return held > 0;
  }

  /** For a block whose turn it is among the peer's frames. */
  void onBlock(Peer peer, Block block) {
    peer.blocks.addLast(block);
    held++;
    Inbound taker = peer.taker;
    if (taker != null) {
      peer.taker = null;
      take(peer, taker);
    } else if (holding && !receiver.awaitsCollectives()) {
      list(peer);
    } else {
      settle(peer);
    }
  }

  /** For a rank that has turned to other things. */
  void stopHolding() {
    holding = false;
    settle();
  }

  void settle() {
    while (!unsettled.isEmpty()) {
      Peer peer = unsettled.removeLast();
      peer.listed = false;
      settle(peer);
    }
  }

  void settle(Peer peer) {
    Inbound taker = peer.taker;
    if (taker != null) {
      peer.taker = null;
      receiver.receive(taker);
    }
    for (Block block; (block = peer.blocks.pollFirst()) != null; ) {
      held--;
      Envelope envelope = Envelope.read(block.memory(), block.offset());
      boolean unexpected = receiver.onFrame(peer, envelope, block.memory(), block.offset());
      handBack(peer, block);
      if (unexpected) {
        mismatches.onUnexpected(envelope);
      }
    }
  }

  /**
   * Call it for blocks in their order. Only one that passes a quarter of the lane costs a message.
   */
  static void handBack(Peer peer, Block block) {
    if (block.position() % HAND_BACK_BYTES < block.length() + SLACK_BYTES) {
      peer.route(block.rail()).rail.accept(new RailActor.HandBack(block.link(), block.position()));
    }
  }

  private void take(Peer peer, Inbound receive) {
    Block block = peer.blocks.peekFirst();
    if (peer.taker == null && peer.departure == null && !receiver.awaitsCollectives()) {
      if (block == null) {
        peer.taker = receive;
        list(peer);
        return;
      }
      Envelope envelope = Envelope.read(block.memory(), block.offset());
      if (envelope.tag() == receive.tag
          && envelope.context() == receive.context
          && !Envelope.isWithdrawn(block.memory(), block.offset())) {
        peer.blocks.removeFirst();
        held--;
        Delivery.acceptEager(
            peer, envelope, receive, block.memory(), block.offset() + envelope.headerBytes());
        handBack(peer, block);
        return;
      }
    }
    settle(peer);
    receiver.receive(receive);
  }

  private void list(Peer peer) {
    if (!peer.listed) {
      peer.listed = true;
      unsettled.add(peer);
    }
  }
}
