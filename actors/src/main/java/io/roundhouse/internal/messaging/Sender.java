package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Credits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import io.roundhouse.internal.wire.WrittenFrame;
import org.jspecify.annotations.Nullable;

/** The sending side: writes eager messages into their peers' rings, and offers the others. */
public final class Sender {
  /** A short exchange keeps in step by itself, so only a part of it ever queues at one port. */
  private static final long ALLTOALL_PORT_WINDOWS = 2;

  /** These take no turns anyway, so waiting only keeps a rank from running ahead. */
  private static final long FANNED_PORT_WINDOWS = 4;

  /** In place of a fault: it has to wait for a link, or for room in a ring. */
  private static final Fault NOT_NOW = Fault.of(Fault.Kind.OTHER, "not now");

  /** In place of a fault: it has to go as a large message. */
  private static final Fault NOT_EAGER = Fault.of(Fault.Kind.OTHER, "not eager");

  private final Peers peers;
  private final Bulk bulk;
  private final Receiver receiver;
  private final Waits waits;

  private final int portWindow;
  private final int mostQueued;

  Sender(Traffic traffic) {
    peers = traffic.peers;
    bulk = traffic.bulk;
    receiver = traffic.receiver;
    waits = traffic.waits;
    Settings settings = traffic.wiring.settings();

    portWindow = settings.pipeline().portWindow();
    mostQueued = settings.limits().transfers();
  }

  /**
   * Sends an eager message at once, and returns whether it could. If not, nothing has changed, and
   * the message needs a {@link Send}. Only the loop's owner may call it.
   */
  public boolean trySend(
      Context context,
      int member,
      long tag,
      Span data,
      long offset,
      long bytes,
      boolean untyped,
      @Nullable Run<?> run) {
    Peer to = peers.get(context.group.worldRank(member));
    return !(to.unusual || context.unusual)
        && sendEager(to, context, tag, data, offset, bytes, untyped, run) == null;
  }

  void send(Send send) {
    Fault refusal = Receiver.refusalOf(send);
    Peer to = peers.get(send.peer());
    Chain<Send> queue = to.queued(send.run != null);
    if (refusal != null || to.departure() != null) {
      send.finish(refusal != null ? refusal : to.departure());
    } else if (queue.isEmpty() && launch(to, send)) {
      return;
    } else if (send.run == null && queue.size() - to.credits(false).envelopesLeft() >= mostQueued) {
      send.fail(
          Fault.of(
              Fault.Kind.OTHER,
              mostQueued
                  + " sends to that rank are waiting already, which is the limit (roundhouse.limits.transfers)"));
    } else {
      queue.add(send);
      waits.add(send, Waits.Place.QUEUED, send.member, 0);
      to.onQueuesChanged();
    }
  }

  /** Call it when the peer has given credit, a link has come or gone, or a ring has room. */
  void resume(Peer to) {
    resume(to, to.queued(true));
    resume(to, to.queued(false));
    to.onQueuesChanged();
  }

  /** For a send that is queued. */
  void withdraw(Send send, Fault fault) {
    Peer to = peers.get(send.peer());
    to.queued(send.run != null).remove(send);
    to.onQueuesChanged();
    send.fail(fault);
  }

  private void resume(Peer to, Chain<Send> queue) {
    for (Send send; (send = queue.first()) != null && launch(to, send); ) {
      queue.remove(send);
    }
  }

  /** Returns false if the send has to wait. */
  @SuppressWarnings("ReferenceEquality")
  private boolean launch(Peer to, Send send) {
    // A collective's send that waited here could hold up the very call that frees its credit. As a
    // large message it stays pending instead, which bounds their number as well.
    if (send.run == null && !to.isSelf && to.credits(false).envelopesLeft() <= 0) {
      return false;
    }
    Fault fault =
        send.synchronous
            ? NOT_EAGER
            : sendEager(
                to,
                send.context,
                send.tag,
                send.data,
                0,
                send.data.bytes(),
                send.untyped,
                send.run);
    if (fault == NOT_EAGER) {
      return to.isSelf ? offerToSelf(to, send) : bulk.with(to).sends().offer(send);
    }
    if (fault != NOT_NOW) {
      send.finish(fault);
    }
    return fault != NOT_NOW;
  }

  /** Eager messages wait for no receiver, so too many at once overflow a port's queue. */
  private boolean wouldFlood(Run<?> run, long bytes, boolean isAssured) {
    int others = run.context.group.size() - 1;
    // A port takes in one sender's data as it comes, and only the others' has to queue.
    long queued = bytes * (others - 1);
    return run.round().inTurns()
        ? queued > ALLTOALL_PORT_WINDOWS * portWindow
        : !isAssured && run.round().isFanned() && queued > FANNED_PORT_WINDOWS * portWindow;
  }

  /** Returns null if the message has gone. */
  private @Nullable Fault sendEager(
      Peer to,
      Context context,
      long tag,
      Span data,
      long offset,
      long bytes,
      boolean untyped,
      @Nullable Run<?> run) {
    Credits credits = to.credits(run != null);
    boolean isAssured = bytes <= to.assuredEagerLimit;
    if (bytes > to.eagerLimit
        || !credits.allowsEager(bytes, isAssured)
        || (run != null && wouldFlood(run, bytes, isAssured))) {
      return NOT_EAGER;
    }
    Signature signature = run == null ? null : run.routine.signature();
    long head = Envelope.eagerHead(data.type(), context.group.rank(), run != null, untyped);
    int header = Envelope.headerBytes(head);
    int length = header + (int) bytes;
    Route route = to.isSelf ? null : to.routes.forFrame(bytes);
    // A rail on another loop gets a copy, so that it never touches the program's buffer.
    Lane lane = route != null && route.lane().isOnFirstLoop ? route.lane() : null;
    int frame = lane != null ? lane.claim(length) : 0;
    if (frame == Lane.NO_ROOM
        || (lane == null && !to.isSelf && (route == null || route.isFull()))) {
      return NOT_NOW;
    }
    FrameMemory ring = lane != null ? lane.ring : new FrameMemory(new byte[length]);
    try {
      if (bytes > 0) {
        data.read(offset, ring, frame + header, (int) bytes);
      }
    } catch (RuntimeException | Error e) {
      return Fault.unreadable(e);
    }
    long sequence = to.takeSequence();
    Envelope.writeHeader(ring, frame, head, sequence, context.id, tag, signature);
    credits.spend(bytes);
    if (!isAssured) {
      credits.widen(bytes);
    }
    if (route == null) {
      receiver.onEnvelope(to, null, ring, 0, length, false);
      return null;
    }
    if (lane != null) {
      lane.post();
    } else {
      route.post(new WrittenFrame(ring));
    }
    to.advertisements.end(context.id, tag, run != null, sequence);
    route.count(Counters.Kind.BYTES_SENT, bytes);
    return null;
  }

  private boolean offerToSelf(Peer self, Send send) {
    self.credits(send.run != null).spend(0);
    receiver.onOwnSend(self, send);
    return true;
  }
}
