package io.roundhouse.internal.messaging;

import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.peer.Sequencer;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.traffic.BlockReceiver;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.util.function.BiConsumer;
import org.agrona.concurrent.NanoClock;

/** Puts peers' frames and blocks in order, and hands each to what it concerns. */
final class Arrivals {
  private final Contacts contacts;
  private final Receiver receiver;
  private final BlockReceiver blocks;
  private final Mismatches mismatches;
  private final BiConsumer<Contact, Notice> notices;
  private final NanoClock clock;

  Arrivals(
      Contacts contacts,
      Receiver receiver,
      BlockReceiver blocks,
      Mismatches mismatches,
      BiConsumer<Contact, Notice> notices,
      NanoClock clock) {
    this.contacts = contacts;
    this.receiver = receiver;
    this.blocks = blocks;
    this.mismatches = mismatches;
    this.notices = notices;
    this.clock = clock;
  }

  void onArrival(Arrival arrival) {
    Contact from = contacts.get(arrival.peer());
    Route route = from.routes.on(arrival.rail());
    route.onHeard();
    FrameMemory bytes = arrival.ring();
    Sequencer order = from.peer.arrivals;
    if (!Frames.isNumbered(bytes.getByte(arrival.offset()))) {
      onLinkFrame(from, route, arrival);
    } else if (!order.admit(Frames.sequence(bytes, arrival.offset()), arrival)) {
      onOutOfTurn(from, arrival);
    } else {
      for (Arrival next = arrival; next != null; next = order.next()) {
        onInTurn(from, next);
      }
    }
  }

  private void onInTurn(Contact from, Arrival arrival) {
    FrameMemory bytes = arrival.ring();
    if (bytes.getByte(arrival.offset()) != Frames.ENVELOPE) {
      notices.accept(from, NoticeFrame.read(bytes, arrival.offset(), arrival.length()));
      from.onRead(arrival);
      return;
    }
    Envelope envelope = Envelope.read(bytes, arrival.offset(), arrival.length());
    from.routes.on(arrival.rail()).count(Counters.Kind.BYTES_RECEIVED, envelope.inlineBytes());
    if (arrival.isBlock()) {
      blocks.onBlock(from, envelope, arrival);
      return;
    }
    if (envelope.isCollective()) {
      blocks.settle(from);
    }
    if (receiver.onEnvelope(from, envelope, arrival)) {
      mismatches.onUnexpected(envelope);
    }
    from.onRead(arrival);
  }

  private void onOutOfTurn(Contact from, Arrival arrival) {
    // Its release would cover the blocks that are held.
    if (arrival.isBlock() && arrival.release() != Arrival.NO_RELEASE) {
      blocks.settle(from);
    }
    from.onRead(arrival);
  }

  private void onLinkFrame(Contact from, Route route, Arrival arrival) {
    FrameMemory bytes = arrival.ring();
    byte kind = bytes.getByte(arrival.offset());
    switch (kind) {
      case Frames.ADVERTISEMENT ->
          from.advertisements.add(
              arrival.link(),
              arrival.rail(),
              Advertisement.read(bytes, arrival.offset(), arrival.length()));
      case Frames.PING -> route.onPing(arrival.link());
      case Frames.PONG -> route.onPong(arrival.link(), clock.nanoTime());
      default -> throw new IllegalStateException("a frame of unknown kind " + kind);
    }
    from.onRead(arrival);
  }
}
