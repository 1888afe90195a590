package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** This rank's end of a link, as its rail's actor knows it. */
final class LinkEnd {
  enum State {
    OFFERED,
    DIALLING,
    CONNECTED,
    GREETED,
    UP
  }

  /** A chunk of a zero-copy message. Without a slot, it goes straight into registered memory. */
  record Read(Pull pull, @Nullable Slot slot) {}

  final Link link;
  final int remoteRail;

  State state = State.OFFERED;
  boolean peerIsReady;
  long chunksArrived;
  long chunksAcknowledged;
  boolean awaitsAcknowledgement;
  boolean failedLocally;

  /** The pulls that wait for a slot, and whether the link is in line for one. */
  final ArrayDeque<Pull> wanted = new ArrayDeque<>(0);

  boolean inLine;

  /** What the link's spare slot is granted to. */
  @Nullable Pull inSpare;

  /** Null until it is connected. */
  @Nullable Lane lane;

  /** The chunks that the device is fetching, in the order in which they end. */
  final ArrayDeque<Read> postedReads = new ArrayDeque<>(0);

  final ArrayDeque<Read> unpostedReads = new ArrayDeque<>(0);

  LinkEnd(Link link, int remoteRail) {
    this.link = link;
    this.remoteRail = remoteRail;
  }

  /** For a frame that ends with its link. Such frames are few, so nobody hears if they wait. */
  void post(OutgoingFrame frame) {
    Objects.requireNonNull(lane).postOrQueue(frame);
  }

  void read(Pull pull, @Nullable Slot slot) {
    unpostedReads.addLast(new Read(pull, slot));
    postReads();
  }

  void postReads() {
    while (!unpostedReads.isEmpty() && tryPost(unpostedReads.getFirst())) {
      postedReads.addLast(unpostedReads.removeFirst());
    }
  }

  private boolean tryPost(Read read) {
    Pull pull = read.pull();
    RemoteReads.Posted device = (RemoteReads.Posted) Objects.requireNonNull(link.reads());
    Pull.Read from = Objects.requireNonNull(pull.read());
    if (read.slot() != null) {
      return device.readIntoSlot(from.address(), from.key(), pull.length(), read.slot());
    }
    return device.readInto(
        from.address(),
        from.key(),
        pull.length(),
        Objects.requireNonNull(from.target()),
        from.targetOffset());
  }
}
