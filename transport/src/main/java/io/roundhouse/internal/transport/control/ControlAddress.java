package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.TransportException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a rank takes control connections.
 *
 * @param host equal exactly for ranks that can share memory and Unix sockets
 * @param socketName the rank's abstract Unix socket
 * @param endpoints what other hosts dial, in the order to try
 */
public record ControlAddress(String host, String socketName, List<InetSocketAddress> endpoints) {
  public static ControlAddress readFrom(DataInput input) throws IOException {
    String host = input.readUTF();
    String socketName = input.readUTF();
    List<InetSocketAddress> endpoints = new ArrayList<>();
    for (int left = input.readUnsignedShort(); left > 0; left--) {
      byte[] address = new byte[input.readUnsignedByte()];
      input.readFully(address);
      endpoints.add(
          new InetSocketAddress(InetAddress.getByAddress(address), input.readUnsignedShort()));
    }
    return new ControlAddress(host, socketName, List.copyOf(endpoints));
  }

  public void writeTo(DataOutput output) throws IOException {
    output.writeUTF(host);
    output.writeUTF(socketName);
    output.writeShort(endpoints.size());
    for (InetSocketAddress endpoint : endpoints) {
      byte[] address = endpoint.getAddress().getAddress();
      output.writeByte(address.length);
      output.write(address);
      output.writeShort(endpoint.getPort());
    }
  }

  /** Equal for ranks that run on one kernel, even in different containers. */
  public String kernel() {
    return host.split("/", 2)[0];
  }

  /** The {@link #host} of this process. */
  public static String thisHost() {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      return boot + "/" + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
    } catch (IOException e) {
      throw new TransportException(
          "cannot identify this host: " + e + " (Roundhouse needs Linux with /proc mounted)", e);
    }
  }
}
