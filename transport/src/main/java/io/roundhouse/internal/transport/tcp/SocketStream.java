package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.TcpSocket;

/** What travels on one of a link's sockets. A broken stream throws {@link TransportException}. */
interface SocketStream {
  /** Writes what waits, and returns whether all of it is written. */
  boolean write(TcpSocket socket);

  /** Reads a bounded amount and reports it. Returns 0 only if nothing had come. */
  int read(TcpSocket socket, PortListener listener);
}
