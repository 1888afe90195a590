package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Where a rank takes control connections.
 *
 * @param host equal exactly for ranks that can share memory and Unix sockets
 * @param socketName the rank's abstract Unix socket
 */
public record ControlAddress(String host, String socketName) {
  public static ControlAddress readFrom(DataInput input) throws IOException {
    return new ControlAddress(input.readUTF(), input.readUTF());
  }

  public void writeTo(DataOutput output) throws IOException {
    output.writeUTF(host);
    output.writeUTF(socketName);
  }

  /** An address on this host with a random name, which nobody else can have taken first. */
  static ControlAddress fresh() {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      Path network = Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
      String name = "roundhouse-" + HexFormat.of().formatHex(JobSecret.randomBytes(16));
      return new ControlAddress(boot + "/" + network, name);
    } catch (IOException e) {
      throw new TransportException(
          "cannot identify this host: " + e + " (Roundhouse needs Linux with /proc mounted)", e);
    }
  }
}
