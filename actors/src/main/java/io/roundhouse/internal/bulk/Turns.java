package io.roundhouse.internal.bulk;

import io.roundhouse.internal.pipeline.PortWindow;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The receives of all-to-alls, whose senders take turns. Together they may have one port window of
 * bytes on the way to each of this rank's ports, so no switch is offered more than it can queue.
 * The next turn goes to the sender with the least under way, so a late or slow one holds nobody up,
 * and among equals to the first in the schedule, so that receivers favour different senders.
 */
final class Turns {

  /** With fewer, a port idles between chunks; with more, the messages about them cost too much. */
  private static final int CHUNKS_IN_WINDOW = 3;

  private final PortWindow portWindow;
  private final TreeSet<Matched> waiting =
      new TreeSet<>(Comparator.comparingLong(entry -> entry.receive.turn));
  private final Map<ChunkRequests, Long> bytesInFlight = new HashMap<>();

  Turns(PortWindow portWindow) {
    this.portWindow = portWindow;
  }

  int chunkBytes(int rails) {
    return (int) (portWindow.bytes(rails) / rails / CHUNKS_IN_WINDOW);
  }

  void add(Matched entry) {
    entry.takesTurns = true;
    waiting.add(entry);
  }

  boolean remove(Matched entry) {
    return waiting.remove(entry);
  }

  /** Whose turn it is, if the port window has room. */
  @Nullable Matched next() {
    if (waiting.isEmpty()) {
      return null;
    }
    Matched best = null;
    for (Matched entry : waiting) {
      if (entry.requests.peer.routes.anyUp()) {
        best = best == null || entry.pulls < best.pulls ? entry : best;
        if (best.pulls == 0) {
          break;
        }
      }
    }
    return best != null
            && bytesOnTheWay() < portWindow.bytes(best.requests.peer.routes.all().size())
        ? best
        : null;
  }

  void onAsked(Matched entry, int length) {
    portWindow.onStarted(length, entry.requests.peer.routes.roundTripNanos());
    bytesInFlight.merge(entry.requests, (long) length, Long::sum);
    if (entry.unasked() == 0) {
      waiting.remove(entry);
    }
  }

  void onEnded(ChunkRequests requests, int length) {
    portWindow.onEnded(length);
    if (bytesInFlight.merge(requests, (long) -length, Long::sum) == 0) {
      bytesInFlight.remove(requests);
    }
  }

  /** What a peer without a link owes takes no room on the port. */
  private long bytesOnTheWay() {
    long bytes = 0;
    for (Map.Entry<ChunkRequests, Long> owed : bytesInFlight.entrySet()) {
      bytes += owed.getKey().peer.routes.anyUp() ? owed.getValue() : 0;
    }
    return bytes;
  }

  /** The receives from one peer. */
  Stream<Matched> of(ChunkRequests requests) {
    return waiting.stream().filter(entry -> entry.requests.equals(requests));
  }
}
