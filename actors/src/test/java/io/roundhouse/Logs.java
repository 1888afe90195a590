package io.roundhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.locks.LockSupport;

/** What is logged while it is open. */
final class Logs implements AutoCloseable {
  private final ByteArrayOutputStream text = new ByteArrayOutputStream();
  private final PrintStream original = System.err;

  Logs() {
    System.setErr(new PrintStream(text, true, UTF_8));
  }

  /** The cluster's timeout ends the wait, by an interrupt. */
  void await(String part) {
    while (!toString().contains(part) && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  @Override
  public String toString() {
    return text.toString(UTF_8);
  }

  @Override
  public void close() {
    System.setErr(original);
  }
}
