package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Messages between ranks 0 and 1, each from and into an array of its own. Other ranks sit out. */
final class Pair implements Exchange {
  static final int WINDOW = 16;

  private static final int DATA = 0;
  private static final int ACKNOWLEDGEMENT = 1;

  private final Communicator world;
  private final int peer;
  private final Consumer<Pair> iteration;
  private final List<Buffer> sources = new ArrayList<>();
  private final List<Buffer> destinations = new ArrayList<>();
  private final List<byte[]> arrived = new ArrayList<>();
  private final List<Request<?>> pending = new ArrayList<>();

  static Pair pingPong(Communicator world, int bytes) {
    return new Pair(world, bytes, 1, 1, Pair::bounce);
  }

  static Pair oneWay(Communicator world, int bytes) {
    return new Pair(world, bytes, WINDOW, 0, Pair::stream);
  }

  static Pair bothWays(Communicator world, int bytes) {
    return new Pair(world, bytes, WINDOW, WINDOW, Pair::stream);
  }

  private Pair(Communicator world, int bytes, int forth, int back, Consumer<Pair> iteration) {
    this.world = world;
    peer = 1 - world.rank();
    this.iteration = peer < 0 ? _ -> {} : iteration;
    if (peer < 0) {
      return;
    }
    for (int message = 0; message < (peer == 1 ? forth : back); message++) {
      byte[] source = new byte[bytes];
      for (int i = 0; i < bytes; i++) {
        source[i] = pattern(world.rank(), message, i);
      }
      sources.add(Buffer.of(source));
    }
    for (int message = 0; message < (peer == 1 ? back : forth); message++) {
      arrived.add(new byte[bytes]);
      destinations.add(Buffer.of(arrived.getLast()));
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
    for (Buffer destination : destinations) {
      pending.add(world.receive(destination, peer, DATA));
    }
    for (Buffer source : sources) {
      pending.add(world.send(source, peer, DATA));
    }
    Request.all(pending).join();
    pending.clear();
    if (peer == 1) {
      world.receive(Buffer.empty(), peer, ACKNOWLEDGEMENT).join();
    } else {
      world.send(Buffer.empty(), peer, ACKNOWLEDGEMENT).join();
    }
  }

  @Override
  public void wipe() {
    arrived.forEach(message -> Arrays.fill(message, (byte) 0));
  }

  @Override
  public void check() {
    for (int message = 0; message < arrived.size(); message++) {
      byte[] found = arrived.get(message);
      for (int i = 0; i < found.length; i++) {
        if (found[i] != pattern(peer, message, i)) {
          throw new WrongDataException(i, found[i], pattern(peer, message, i));
        }
      }
    }
  }

  /** Never zero, and of a prime period, so that a missing or misplaced chunk shows. */
  private static byte pattern(int sender, int message, int index) {
    return (byte) (1 + (index + WINDOW * sender + message) % 251);
  }
}
