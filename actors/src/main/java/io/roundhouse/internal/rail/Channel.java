package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A link as its rail's actor knows it. */
final class Channel {
  enum State {
    OFFERED,
    CONNECTED,
    GREETED,
    UP
  }

  final Link link;
  final int remoteRail;
  final Reads reads;

  State state = State.OFFERED;
  long chunksArrived;

  /** Null while it is only offered. */
  @Nullable Lane lane;

  Channel(Link link, int remoteRail) {
    this.link = link;
    this.remoteRail = remoteRail;
    reads = new Reads(link);
  }

  /** For a frame that ends with its link. Such frames are few, so nobody hears if they wait. */
  void post(OutgoingFrame frame) {
    Objects.requireNonNull(lane).postOrQueue(frame);
  }
}
