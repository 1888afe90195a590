package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.SalvagedChunk;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.List;

/** What a rail reports of its links. */
public sealed interface RailEvent {
  /** A link can carry frames. */
  record LinkUp(Lane lane) implements RailEvent {}

  /**
   * A link has closed, and all that it held has been handed back.
   *
   * @param isLocal whether it failed because of this process
   * @param frames copies of the numbered frames that it may not have delivered
   * @param chunksArrived how many of the peer's chunks it did deliver here
   */
  record LinkDown(
      int peer,
      int rail,
      long epoch,
      String cause,
      boolean isLocal,
      List<OutgoingFrame> frames,
      List<SalvagedChunk> chunks,
      long chunksArrived)
      implements RailEvent {}

  /** A link has yet to be connected, and the rail keeps trying. */
  record Delayed(int peer, int rail, String cause) implements RailEvent {}

  /** The rail is done with a peer for good. */
  record Disconnected(int peer) implements RailEvent {}

  /** A step of a link's set-up has to go to the peer. */
  record Relay(int peer, LinkSetup setup) implements RailEvent {}

  /** A link closed before the frame went. */
  record Unsent(Lane lane, OutgoingFrame frame) implements RailEvent {}

  /** Frames have begun to wait for room in the peer's ring, or none waits any more. */
  record Room(Lane lane, boolean isFull) implements RailEvent {}
}
