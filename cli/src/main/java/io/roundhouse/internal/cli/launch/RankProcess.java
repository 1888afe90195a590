package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.bootstrap.JobSecret;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One rank's process on this host, and the relays of its output. */
final class RankProcess {
  private static final Map<Integer, String> SIGNAL_EXIT_CODES =
      Map.of(129, "SIGHUP", 130, "SIGINT", 134, "SIGABRT", 137, "SIGKILL", 143, "SIGTERM");

  private final int rank;
  private final Process process;
  private final LineRelay output;
  private final LineRelay errors;
  private volatile String reason = "";

  RankProcess(int rank, JobPlan plan, Map<String, String> environment, Terminal terminal) {
    this.rank = rank;
    ProcessBuilder builder = new ProcessBuilder(plan.command());
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new LaunchException("cannot start rank " + rank + ": " + e.getMessage(), e);
    }
    String prefix = plan.style().prefix(rank);
    output = new LineRelay("out-" + rank, process.getInputStream(), l -> terminal.out(prefix, l));
    errors =
        new LineRelay(
            "err-" + rank,
            process.getErrorStream(),
            line -> {
              if (plan.style() == OutputStyle.PREFIXED || !keepIfReason(line)) {
                terminal.err(prefix, line);
              }
            });
  }

  /** Standard input stays open afterwards: the rank ends itself when it closes. */
  void sendSecret(JobSecret secret) {
    try {
      process.getOutputStream().write((secret.toLine() + "\n").getBytes(US_ASCII));
      process.getOutputStream().flush();
    } catch (IOException alreadyEnded) {
      // Its exit code and output say why.
    }
  }

  void onExit(Consumer<RankProcess> listener) {
    var _ = process.onExit().thenRun(() -> listener.accept(this));
  }

  int rank() {
    return rank;
  }

  int exitCode() {
    return process.exitValue();
  }

  /** The process and all that it started. Signals sent to these leave the pipes open. */
  Stream<ProcessHandle> family() {
    return process.isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants())
        : Stream.empty();
  }

  Process process() {
    return process;
  }

  void drainOutput() throws InterruptedException {
    output.drain();
    errors.drain();
  }

  /** Call it once the output is drained. */
  String describeFailure() {
    String signal = SIGNAL_EXIT_CODES.get(exitCode());
    return "rank %d failed with exit code %d%s%s"
        .formatted(
            rank,
            exitCode(),
            signal == null ? "" : " (" + signal + ")",
            reason.isEmpty() ? "" : ": " + reason);
  }

  private boolean keepIfReason(byte[] line) {
    String text = new String(line, UTF_8);
    if (!text.startsWith(OutputStyle.REASON_MARK)) {
      return false;
    }
    reason = text.substring(OutputStyle.REASON_MARK.length()).strip();
    return true;
  }
}
