package io.roundhouse.internal.traffic;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.peer.Credits;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.transport.BlockRing;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.WrittenFrame;

/** The sending side: writes eager messages into their peers' rings, and offers the others. */
public final class Sender {
  private final Contacts contacts;
  private final Refusals refusals;
  private final Receiver receiver;
  private final Waits waits;
  private final int eagerLimit;
  private final int portWindow;
  private final int mostQueued;

  public Sender(
      Contacts contacts, Refusals refusals, Receiver receiver, Waits waits, Settings settings) {
    this.waits = waits;
    this.contacts = contacts;
    this.refusals = refusals;
    this.receiver = receiver;
    eagerLimit = settings.messages().eagerLimit();
    portWindow = settings.pipeline().portWindow();
    mostQueued = settings.limits().transfers();
  }

  public void send(Outbound send) {
    if (refusals.refuses(send)) {
      return;
    }
    Contact to = contacts.get(send.peer());
    SendQueue queue = send.call == null ? to.pointToPoint : to.collective;
    if (to.peer.isSelf || to.peer.departure() != null || !queue.isEmpty() || !tryLaunch(to, send)) {
      sendOtherwise(to, queue, send);
    }
  }

  /** Call it when the peer has given credit, a link has come or gone, or a ring has room. */
  public void resume(Contact to) {
    resume(to, to.collective);
    resume(to, to.pointToPoint);
  }

  private void resume(Contact to, SendQueue queue) {
    for (Outbound send; (send = queue.first()) != null; queue.removeFirst()) {
      if (!tryLaunch(to, send)) {
        countStall(to, queue);
        return;
      }
    }
  }

  private void sendOtherwise(Contact to, SendQueue queue, Outbound send) {
    Fault departure = to.peer.departure();
    Credits credits = to.peer.credits(send.call != null);
    if (departure != null) {
      send.fail(departure);
    } else if (to.peer.isSelf) {
      Envelope envelope =
          send.envelope(0, credits.envelopesLeft() > 0 && isEager(send, credits), false, null);
      to.peer.onSent(envelope);
      receiver.onOwnSend(to, send, envelope);
    } else if (send.call == null && queue.size() - credits.envelopesLeft() >= mostQueued) {
      send.fail(
          Fault.of(
              Fault.Kind.OTHER,
              mostQueued
                  + " sends to that rank are waiting already, which is the limit (roundhouse.limits.transfers)"));
    } else {
      queue.add(send);
      waits.add(send, Waits.Place.QUEUED);
      countStall(to, queue);
    }
  }

  private static void countStall(Contact to, SendQueue queue) {
    if (to.routes.anyUp() && queue.isNewStall()) {
      to.routes.all().getFirst().count(Counters.Kind.CREDIT_STALLS, 1);
    }
  }

  private boolean isEager(Outbound send, Credits credits) {
    long bytes = send.source().bytes();
    // Eager messages wait for no turn, so all of an all-to-all's must fit the port window together.
    return bytes <= eagerLimit
        && !send.isSynchronous()
        && credits.hasPayload(bytes)
        && (send.delivery != Round.Delivery.IN_TURNS || bytes <= portWindow / send.group.size());
  }

  /** Returns false if the send has to wait. */
  private boolean tryLaunch(Contact to, Outbound send) {
    Credits credits = to.peer.credits(send.call != null);
    boolean inCredit = credits.envelopesLeft() > 0;
    if (!inCredit && send.call == null) {
      return false;
    }
    // A collective's send that waited here could hold up the very call that frees its credit. As a
    // large message it stays pending instead, which bounds their number as well.
    if (!inCredit || !isEager(send, credits)) {
      return to.largeSends.offer(send);
    }
    Route route = to.routes.forFrame(send.source().bytes());
    if (route == null) {
      return false;
    }
    Envelope envelope = send.envelope(to.peer.nextSequence(), true, false, null);
    int length = envelope.frameBytes();
    Lane lane = route.lane();
    if (!lane.isOnFirstLoop) {
      return tryHandToRail(to, route, send, envelope);
    }
    boolean asBlock =
        send.delivery == Round.Delivery.REMOTE_MEMORY && length <= BlockRing.LARGEST_BLOCK;
    int at = lane.claim(length, asBlock);
    if (at == Lane.NO_ROOM) {
      return false;
    }
    if (send.write(envelope, lane.ring(asBlock), at)) {
      lane.post(asBlock);
      onSent(to, route, send, envelope);
    }
    return true;
  }

  /** A rail on another loop gets a copy, so that it never touches the send. */
  private static boolean tryHandToRail(Contact to, Route route, Outbound send, Envelope envelope) {
    if (route.isFull()) {
      return false;
    }
    byte[] copy = new byte[envelope.frameBytes()];
    if (send.write(envelope, new FrameMemory(copy), 0)) {
      route.post(new WrittenFrame(copy));
      onSent(to, route, send, envelope);
    }
    return true;
  }

  private static void onSent(Contact to, Route route, Outbound send, Envelope envelope) {
    to.peer.onSent(envelope);
    to.advertisements.end(send.context, send.tag, send.call != null, envelope.sequence());
    route.count(Counters.Kind.BYTES_SENT, envelope.bytes());
    send.succeed();
  }
}
