package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Messages between ranks 0 and 1, each from and into a buffer of its own. Other ranks sit out. */
final class Pair implements Workload {
  static final int WINDOW = 16;

  private static final int DATA = 0;
  private static final int ACKNOWLEDGEMENT = 1;
  private static final Buffer EMPTY = Buffer.empty();

  private final Communicator world;
  private final int peer;
  private final Consumer<Pair> iteration;
  private final List<Buffer> sources = new ArrayList<>();
  private final List<Buffer> destinations = new ArrayList<>();
  private final List<Request<?>> pending = new ArrayList<>();

  static Pair pingPong(Subject subject, int bytes) {
    return new Pair(subject, bytes, 1, 1, Pair::bounce);
  }

  static Pair oneWay(Subject subject, int bytes) {
    return new Pair(subject, bytes, WINDOW, 0, Pair::stream);
  }

  static Pair bothWays(Subject subject, int bytes) {
    return new Pair(subject, bytes, WINDOW, WINDOW, Pair::stream);
  }

  private Pair(Subject subject, int bytes, int forth, int back, Consumer<Pair> iteration) {
    world = subject.world();
    peer = 1 - world.rank();
    this.iteration = peer < 0 ? _ -> {} : iteration;
    if (peer < 0) {
      return;
    }
    for (int message = 0; message < (peer == 1 ? forth : back); message++) {
      sources.add(subject.buffer(bytes));
      Pattern.fill(sources.getLast(), (long) WINDOW * world.rank() + message);
    }
    for (int message = 0; message < (peer == 1 ? back : forth); message++) {
      destinations.add(subject.buffer(bytes));
    }
  }

  @Override
  public void run() {
    iteration.accept(this);
  }

  private void bounce() {
    if (peer == 1) {
      world.send(sources.getFirst(), peer, DATA).join();
      world.receive(destinations.getFirst(), peer, DATA).join();
    } else {
      world.receive(destinations.getFirst(), peer, DATA).join();
      world.send(sources.getFirst(), peer, DATA).join();
    }
  }

  private void stream() {
    // By index, since an iterator would count as the library's allocation.
    for (int message = 0; message < destinations.size(); message++) {
      pending.add(world.receive(destinations.get(message), peer, DATA));
    }
    for (int message = 0; message < sources.size(); message++) {
      pending.add(world.send(sources.get(message), peer, DATA));
    }
    Request.all(pending).join();
    pending.clear();
    if (peer == 1) {
      world.receive(EMPTY, peer, ACKNOWLEDGEMENT).join();
    } else {
      world.send(EMPTY, peer, ACKNOWLEDGEMENT).join();
    }
  }

  @Override
  public void wipe() {
    destinations.forEach(Pattern::wipe);
  }

  @Override
  public void check() {
    for (int message = 0; message < destinations.size(); message++) {
      Pattern.check(destinations.get(message), (long) WINDOW * peer + message);
    }
  }
}
