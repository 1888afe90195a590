package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A link as its rail's actor knows it. */
final class Channel {
  enum State {
    OFFERED,
    DIALLING,
    CONNECTED,
    GREETED,
    UP
  }

  final Link link;
  final int remoteRail;
  final Reads reads;

  State state = State.OFFERED;
  boolean peerIsReady;
  long chunksArrived;
  boolean failedLocally;

  /** The pulls that wait for a slot, and whether the channel is in line for one. */
  final ArrayDeque<Pull> wanted = new ArrayDeque<>(0);

  boolean inLine;

  /** What the link's spare slot is granted to. */
  @Nullable Pull inSpare;

  /** Null until it is connected. */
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
