package io.roundhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SlowCallbackTest {
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  @Test
  void aCallbackThatHoldsTheLoopIsLoggedWithItsStack() {
    PrintStream original = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      Clusters.of(1, "progress.slow-callback = 1ms")
          .run(
              world -> {
                Request<Void> held = world.receive(Buffer.empty(), 0, 0).thenRun(this::dawdle);
                world.send(Buffer.empty(), 0, 0);
                held.join();
              });
    } finally {
      System.setErr(original);
    }
    assertThat(log.toString(UTF_8)).containsOnlyOnce("A callback has held roundhouse-loop-0");
  }

  private void dawdle() {
    while (!log.toString(UTF_8).contains("SlowCallbackTest.dawdle")) {
      LockSupport.parkNanos(10_000_000);
    }
  }
}
