package io.roundhouse.examples.nas;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Communicator;
import io.roundhouse.examples.Exchange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NasTest {
  @ParameterizedTest
  @CsvSource({"fft, 1", "fft, 3", "cg, 1", "cg, 3"})
  void classSVerifies(String example, int ranks) {
    NasRun.of(example, "--class S", ranks, "shm").assertVerified();
  }

  @Test
  void aWrongAnswerFails() {
    NasCommand misprinted =
        new NasCommand() {
          @Override
          Solver solver(Communicator world, Exchange exchange) {
            return new CgSolver(world, exchange, new CgSolver.Problem(1400, 7, 10, 8.597177509));
          }
        };

    NasRun run = NasRun.of(misprinted, 1, "shm");

    assertThat(run.lines().getLast()).startsWith("FAILED: the error is 1.1e-09");
    assertThat(run.exitCode()).isOne();
  }

  @Tag("large")
  @ParameterizedTest
  @CsvSource({
    "--class S, 2, shm",
    "--class S, 4, shm",
    "--class W, 1, shm",
    "--class W, 2, shm",
    "--class W, 3, shm",
    "--class W, 4, shm",
    "--class S, 2, tcp",
    "--class S, 3, tcp",
    "--class S --blocking --warm-up 1, 3, shm"
  })
  void bothVerify(String options, int ranks, String transport) {
    NasRun.of("fft", options, ranks, transport).assertVerified();
    NasRun.of("cg", options, ranks, transport).assertVerified();
  }

  @Tag("large")
  @Test
  void aRankMayHaveNoPlane() {
    NasRun.of("fft", "--class W", 33, "shm").assertVerified();
  }

  @Tag("large")
  @ParameterizedTest
  @ValueSource(strings = {"fft", "cg"})
  void withoutExchangesItIsTimedButNotVerified(String example) {
    NasRun run = NasRun.of(example, "--no-exchange", 2, "shm");

    assertThat(run.lines()).anyMatch(line -> line.matches("time: \\d+\\.\\d{3} s"));
    assertThat(run.lines().getLast()).startsWith("not verified: ");
    assertThat(run.exitCode()).isZero();
  }
}
