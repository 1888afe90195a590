package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.auth.Handshake;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;

/** Either end of a connection to a rendezvous server, once both have proved the secret. */
record RendezvousConnection(
    Socket socket, Handshake handshake, DataInputStream input, DataOutputStream output) {
  /** The server has two for each rank. */
  private static final int BUFFER_BYTES = 1024;

  static RendezvousConnection prove(Socket socket, Handshake handshake) throws IOException {
    socket.setSoTimeout((int) Handshake.PATIENCE.toMillis());
    socket.setTcpNoDelay(true);
    var input = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
    var output =
        new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
    handshake.run(input, output);
    socket.setSoTimeout(0);
    return new RendezvousConnection(socket, handshake, input, output);
  }

  static void hangUp(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is freed all the same.
    }
  }
}
