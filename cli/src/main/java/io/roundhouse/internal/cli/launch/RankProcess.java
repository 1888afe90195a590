package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.cli.hosts.Host;
import io.roundhouse.internal.cli.rank.Lifeline;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.cli.rank.Uplink;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.os.Pipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's process, or the remote shell that stands for it, and the relays of its output. */
final class RankProcess {
  private static final Map<Integer, String> SIGNAL_EXIT_CODES =
      Map.of(
          129, "SIGHUP", 130, "SIGINT", 134, "SIGABRT", 137, "SIGKILL", 138, "SIGUSR1", 143,
          "SIGTERM");
  private static final int SSH_FAILED = 255;
  private static final String DEBUGGER_AWAITED = "Listening for transport dt_socket at address: ";

  private final int rank;
  private final Host host;
  private final boolean remote;
  private final JobSecret secret;
  private final Process process;

  /** Null if the lifeline is the process's standard input. */
  private final @Nullable Pipe ownLifeline;

  private final @Nullable InputRelay input;
  private final LineRelay output;
  private final LineRelay errors;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final String hostName;
  private volatile String processId = "";
  private volatile String reason = "";
  private volatile String abortedBy = "";

  RankProcess(
      int rank,
      JobPlan plan,
      Map<String, String> environment,
      JobSecret secret,
      Terminal terminal) {
    this.rank = rank;
    this.secret = secret;
    host = plan.placement().hosts().get(rank);
    Optional<RemoteShell> shell = plan.placement().shellFor(rank);
    remote = shell.isPresent();
    hostName = plan.placement().hostName(rank);
    List<String> command = plan.commands().get(rank);
    int ranksOnHost = plan.placement().beside(rank).size();
    ProcessBuilder builder =
        new ProcessBuilder(
            shell
                .map(s -> s.command(host))
                .orElseGet(
                    () ->
                        HostShare.fillIn(
                            command, Runtime.getRuntime().availableProcessors() / ranksOnHost)));
    ownLifeline = rank == 0 && !remote ? Pipe.open() : null;
    if (ownLifeline != null) {
      // ProcessBuilder passes on no further descriptor, so the rank opens this one itself.
      builder
          .redirectInput(ProcessBuilder.Redirect.INHERIT)
          .command()
          .add(
              1,
              "-D%s=/proc/%d/fd/%d"
                  .formatted(
                      Lifeline.PATH_PROPERTY,
                      ProcessHandle.current().pid(),
                      ownLifeline.readEnd()));
    }
    input = rank == 0 && remote ? new InputRelay(this::send, terminal) : null;
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new LaunchException("cannot start rank " + rank + ": " + e.getMessage(), e);
    }
    if (remote) {
      String script =
          RemoteShell.script(Path.of("").toAbsolutePath(), environment, command, ranksOnHost);
      // A long script fills the pipe until the remote shell has connected.
      Thread.ofPlatform().daemon().name("script-" + rank).start(() -> send(script));
    } else {
      sendSecret(Long.toString(process.pid()));
    }
    if (plan.listRanks()) {
      onStart(() -> terminal.report("rank " + rank + " is " + place()));
    }
    String prefix = plan.prefixed() ? plan.style().prefix(rank) : "";
    boolean debugged = plan.debugged().equals(Optional.of(rank));
    Terminal.Writer out = terminal.out(prefix);
    Terminal.Writer err = terminal.err(prefix);
    output =
        new LineRelay(
            "out-" + rank,
            process.getInputStream(),
            line -> {
              String text = hasStarted() && !debugged ? "" : new String(line, UTF_8);
              // What a login script printed may be on the same line.
              if (!hasStarted() && text.endsWith(RemoteShell.READY)) {
                sendSecret(RemoteShell.processIn(text));
              } else if (debugged && text.startsWith(DEBUGGER_AWAITED)) {
                terminal.report(
                    "rank %d, %s, waits for a debugger. On that host, run: jdb -attach 127.0.0.1:%s"
                        .formatted(
                            rank, place(), text.substring(DEBUGGER_AWAITED.length()).strip()));
              } else {
                out.write(line);
              }
            },
            this::onMessage,
            out::finish);
    errors =
        new LineRelay(
            "err-" + rank,
            process.getErrorStream(),
            line -> {
              if (plan.style() == OutputStyle.PREFIXED || !keepIfReason(line)) {
                err.write(line);
              }
            },
            this::onMessage,
            err::finish);
  }

  private void onMessage(String message) {
    if (message.startsWith(Uplink.ABORTED_BY)) {
      abortedBy = message.substring(Uplink.ABORTED_BY.length());
    } else if (input != null) {
      input.onRequest();
    }
  }

  /** Call it once the output is drained. */
  boolean wasAborted() {
    return !abortedBy.isEmpty();
  }

  void signal(String name) {
    if (hasStarted()) {
      send(new String(new char[] {RankMain.SIGNAL, 0, (char) name.length()}) + name);
    }
  }

  /** Whether the rank has its secret. Until then, its remote shell is still logging in. */
  boolean hasStarted() {
    return started.isDone();
  }

  void onStart(Runnable listener) {
    var _ = started.thenRun(listener);
  }

  void onExit(Consumer<RankProcess> listener) {
    var _ = process.onExit().thenRun(() -> listener.accept(this));
  }

  int rank() {
    return rank;
  }

  Host host() {
    return host;
  }

  /** A remote shell that ends without starting its rank has failed, whatever it says. */
  int exitCode() {
    return process.exitValue() == 0 && !hasStarted() ? 1 : process.exitValue();
  }

  void askWhatItWaitsFor() {
    if (hasStarted()) {
      send(String.valueOf(RankMain.REPORT_STALLS));
    }
  }

  /** A signal would end only the remote shell, so a remote rank is told on its lifeline. */
  void askToStop() {
    if (remote && hasStarted()) {
      send("\n");
    } else {
      family().toList().forEach(ProcessHandle::destroy);
    }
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
    if (!hasStarted()) {
      return "cannot start rank %d on %s: the remote shell ended with exit code %d"
          .formatted(rank, host, process.exitValue());
    }
    if (wasAborted()) {
      return "rank %s aborted the job with exit code %d".formatted(abortedBy, exitCode());
    }
    String meaning =
        remote && exitCode() == SSH_FAILED
            ? "from ssh, a signal or a lost connection"
            : SIGNAL_EXIT_CODES.get(exitCode());
    return "rank %d%s failed with exit code %d%s%s"
        .formatted(
            rank,
            remote ? " on " + host : "",
            exitCode(),
            meaning == null ? "" : " (" + meaning + ")",
            reason.isEmpty() ? "" : ": " + reason);
  }

  /** The lifeline stays open afterwards: the rank ends itself when it closes. */
  private void sendSecret(String id) {
    processId = id;
    send(secret.toLine() + "\n");
    started.complete(true);
  }

  private String place() {
    return "process " + processId + " on " + hostName;
  }

  private void send(String text) {
    send(text.getBytes(Exec.ARGUMENTS));
  }

  private synchronized void send(byte[] bytes) {
    if (ownLifeline != null) {
      ownLifeline.write(bytes);
      return;
    }
    try {
      process.getOutputStream().write(bytes);
      process.getOutputStream().flush();
    } catch (IOException alreadyEnded) {
      // Its exit code and output say why.
    }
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
