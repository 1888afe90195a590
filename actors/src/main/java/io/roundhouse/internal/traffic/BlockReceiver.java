package io.roundhouse.internal.traffic;

import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.wire.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Receives on remote memory. A block is read where it lies, in turn: no receive is posted and
 * nothing is looked up.
 *
 * <p>All communicators share a link's blocks. So whenever the next block is not the one awaited, or
 * anything out of the ordinary happens, blocks are <em>settled</em>: they become unexpected
 * messages, and those who await them become posted receives.
 */
public final class BlockReceiver {
  private record Held(Envelope envelope, Arrival block) {}

  /** One peer's unread blocks, or the receive that awaits its next. Never both. */
  static final class Line {
    private final ArrayDeque<Held> held = new ArrayDeque<>(0);
    private @Nullable Inbound taker;
    private boolean listed;
  }

  private final Contacts contacts;
  private final Receiver receiver;
  private final Consumer<Envelope> onUnexpected;
  private final List<Contact> unsettled = new ArrayList<>();

  /** Whether blocks that nobody awaits stay where they are, which holds their sender back. */
  private boolean holding;

  private boolean usedSinceTick;

  public BlockReceiver(Contacts contacts, Receiver receiver, Consumer<Envelope> onUnexpected) {
    this.contacts = contacts;
    this.receiver = receiver;
    this.onUnexpected = onUnexpected;
    receiver.beforeEachScan(this::settle);
  }

  public void receive(Inbound receive) {
    holding = true;
    usedSinceTick = true;
    if (receiver.receiveStored(receive)) {
      return;
    }
    Contact from = contacts.get(receive.peer());
    Line line = from.blocks;
    Held next = line.held.peekFirst();
    if (line.taker == null && from.peer.departure() == null && !receiver.awaitsCollectives()) {
      if (next == null) {
        line.taker = receive;
        list(from);
        return;
      }
      if (isFor(receive, next.envelope)) {
        line.held.removeFirst();
        take(from, next.envelope, receive, next.block);
        return;
      }
    }
    settle(from);
    receiver.receive(receive, false);
  }

  /** For a block whose turn it is among the peer's frames. */
  public void onBlock(Contact from, Envelope envelope, Arrival block) {
    Line line = from.blocks;
    Inbound taker = line.taker;
    if (taker != null && isFor(taker, envelope) && !receiver.awaitsCollectives()) {
      line.taker = null;
      take(from, envelope, taker, block);
      return;
    }
    line.held.addLast(new Held(envelope, block));
    if (taker == null && holding && !receiver.awaitsCollectives()) {
      list(from);
    } else {
      settle(from);
    }
  }

  public void onTick() {
    if (!usedSinceTick) {
      stopHolding();
    }
    usedSinceTick = false;
  }

  /** For a rank that has turned to other things. */
  public void stopHolding() {
    holding = false;
    for (int i = 0; i < unsettled.size(); i++) {
      if (!unsettled.get(i).blocks.held.isEmpty()) {
        settle(unsettled.get(i));
      }
    }
  }

  public void settle() {
    while (!unsettled.isEmpty()) {
      Contact from = unsettled.removeLast();
      from.blocks.listed = false;
      settle(from);
    }
  }

  public void settle(Contact from) {
    Inbound taker = from.blocks.taker;
    if (taker != null) {
      from.blocks.taker = null;
      receiver.receive(taker, false);
    }
    for (Held next; (next = from.blocks.held.pollFirst()) != null; ) {
      boolean unexpected = receiver.onEnvelope(from, next.envelope, next.block);
      from.onRead(next.block);
      if (unexpected) {
        onUnexpected.accept(next.envelope);
      }
    }
  }

  private static boolean isFor(Inbound receive, Envelope envelope) {
    return envelope.tag() == receive.tag && envelope.context() == receive.context;
  }

  private static void take(Contact from, Envelope envelope, Inbound receive, Arrival block) {
    Delivery.acceptEager(from, envelope, receive, block);
    from.onRead(block);
  }

  private void list(Contact from) {
    if (!from.blocks.listed) {
      from.blocks.listed = true;
      unsettled.add(from);
    }
  }
}
