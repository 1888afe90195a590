package io.roundhouse.internal.matching;

import java.util.Comparator;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The receives of all-to-alls, whose senders take turns. Together they may have one window of bytes
 * on the way to each of this rank's ports, so no switch is offered more than it can queue. The next
 * turn goes to the sender with the least under way, so a late or slow one holds nobody up, and
 * among equals to the first in the schedule, so that receivers favour different senders.
 */
final class Turns {
  /** With fewer, a port idles between chunks; with more, the messages about them cost too much. */
  private static final int CHUNKS_IN_WINDOW = 3;

  /** A matched receive with chunks still to ask for. */
  record Waiting(Peer peer, Inbound receive) {}

  private final int window;
  private final TreeSet<Waiting> waiting =
      new TreeSet<>(Comparator.comparingLong(one -> one.receive().turn));
  private long bytesInFlight;

  Turns(int window) {
    this.window = window;
  }

  int chunkBytes() {
    return window / CHUNKS_IN_WINDOW;
  }

  void add(Peer peer, Inbound receive) {
    waiting.add(new Waiting(peer, receive));
  }

  boolean remove(Peer peer, Inbound receive) {
    return waiting.remove(new Waiting(peer, receive));
  }

  /** Whose turn it is, if the window has room. */
  @Nullable Waiting next() {
    Waiting best = null;
    for (Waiting one : waiting) {
      if (one.peer().hasRouteUp()) {
        best = best == null || one.receive().pulls < best.receive().pulls ? one : best;
        if (best.receive().pulls == 0) {
          break;
        }
      }
    }
    return best != null && bytesInFlight < (long) window * best.peer().routes.size() ? best : null;
  }

  void onAsked(Waiting one, int length, boolean wasLast) {
    bytesInFlight += length;
    if (wasLast) {
      waiting.remove(one);
    }
  }

  void onEnded(int length) {
    bytesInFlight -= length;
  }

  /** The receives from one peer. */
  Stream<Inbound> from(Peer peer) {
    return waiting.stream().filter(one -> one.peer().equals(peer)).map(Waiting::receive);
  }
}
