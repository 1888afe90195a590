package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Buffers for ping-pongs between two ranks: the same pair each time, or the next of many. */
final class BufferRing {
  enum Reuse {
    REUSED,
    FRESH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Buffers(MemorySegment source, MemorySegment destination) {}

  private final List<Buffer> sources = new ArrayList<>();
  private final List<Buffer> destinations = new ArrayList<>();
  private final int rank;
  private int next;

  BufferRing(Subject subject, int bytes, int pairs) {
    rank = subject.world().rank();
    for (int pair = 0; pair < pairs; pair++) {
      sources.add(subject.buffer(bytes));
      Pattern.fill(sources.getLast(), 2L * pair + rank);
      destinations.add(subject.buffer(bytes));
      Pattern.wipe(destinations.getLast());
    }
  }

  long bytes() {
    return sources.getFirst().count();
  }

  /** What a rank goes through before it meets the same buffer again. */
  long footprint(Reuse reuse) {
    return 2 * bytes() * (reuse == Reuse.FRESH ? sources.size() : 1);
  }

  Buffers take(Reuse reuse) {
    int pair = advance(reuse);
    return new Buffers(sources.get(pair).segment(), destinations.get(pair).segment());
  }

  private int advance(Reuse reuse) {
    if (reuse == Reuse.REUSED) {
      return 0;
    }
    int pair = next;
    next = (next + 1) % sources.size();
    return pair;
  }

  /** To check its data, call wipe, run one iteration, and then call check. */
  Workload pingPong(Communicator world, Reuse reuse) {
    int peer = 1 - rank;
    return new Workload() {
      private int last;

      @Override
      public void run() {
        last = advance(reuse);
        if (rank == 0) {
          world.send(sources.get(last), peer, 0).join();
          world.receive(destinations.get(last), peer, 0).join();
        } else {
          world.receive(destinations.get(last), peer, 0).join();
          world.send(sources.get(last), peer, 0).join();
        }
      }

      @Override
      public void wipe() {
        Pattern.wipe(destinations.get(upcoming()));
      }

      @Override
      public void check() {
        Pattern.check(destinations.get(last), 2L * last + peer);
      }

      private int upcoming() {
        return reuse == Reuse.FRESH ? next : 0;
      }
    };
  }
}
