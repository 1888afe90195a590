package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.PrintStream;
import java.nio.ByteBuffer;

/** The launcher's standard output and error. One lock covers both, since they may be one pipe. */
final class Terminal {
  private final Runnable onOutputLost;

  Terminal(Runnable onOutputLost) {
    this.onOutputLost = onOutputLost;
  }

  synchronized void out(String prefix, byte[] line) {
    write(System.out, prefix, line);
    if (System.out.checkError()) {
      onOutputLost.run();
    }
  }

  synchronized void err(String prefix, byte[] line) {
    write(System.err, prefix, line);
  }

  /** A message of the launcher's own. */
  synchronized void report(String message) {
    System.err.println("roundhouse: " + message);
  }

  private static void write(PrintStream stream, String prefix, byte[] line) {
    byte[] start = prefix.getBytes(US_ASCII);
    stream.writeBytes(ByteBuffer.allocate(start.length + line.length).put(start).put(line).array());
  }
}
