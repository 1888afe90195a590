package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.util.function.IntConsumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntHashSet;

/** A port's open sockets, and who attends to each. */
final class Sockets {
  /** Called when its socket is ready, and now and then when it is not. */
  interface Attendant {
    /** Returns how many things it did. */
    int onReady(PortListener listener);
  }

  private final Epoll epoll = new Epoll();
  private final Int2ObjectHashMap<Attendant> attendants = new Int2ObjectHashMap<>();
  private final IntHashSet awaitingRoom = new IntHashSet();
  private final IntArrayList ready = new IntArrayList();
  private final IntConsumer noteReady = ready::addInt;

  int descriptor() {
    return epoll.descriptor();
  }

  /** Starts to watch a socket, or hands it to another attendant. */
  void watch(TcpSocket socket, Attendant attendant) {
    if (!attendants.containsKey(socket.descriptor())) {
      epoll.add(socket.descriptor());
    }
    attendants.put(socket.descriptor(), attendant);
  }

  /** Costs a system call only when the wish changes. */
  void awaitRoom(TcpSocket socket, boolean wanted) {
    int descriptor = socket.descriptor();
    if (wanted ? awaitingRoom.add(descriptor) : awaitingRoom.remove(descriptor)) {
      epoll.watchWritable(descriptor, wanted);
    }
  }

  boolean anyAwaitsRoom() {
    return !awaitingRoom.isEmpty();
  }

  void ignore(TcpSocket socket) {
    awaitingRoom.remove(socket.descriptor());
    if (attendants.remove(socket.descriptor()) != null) {
      epoll.remove(socket.descriptor());
    }
  }

  void discard(TcpSocket socket) {
    ignore(socket);
    socket.close();
  }

  int poll(PortListener listener) {
    ready.clear();
    int count = epoll.await(0, noteReady);
    int done = 0;
    for (int index = 0; index < count; index++) {
      Attendant attendant = attendants.get(ready.getInt(index));
      if (attendant != null) {
        done += attendant.onReady(listener);
      }
    }
    return done;
  }

  void close() {
    epoll.close();
  }
}
