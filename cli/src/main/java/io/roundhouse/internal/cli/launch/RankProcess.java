package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.cli.hosts.Host;
import io.roundhouse.internal.cli.rank.Lifeline;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.cli.rank.Uplink;
import io.roundhouse.internal.cli.threads.Ending;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.os.Pipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JVM's process, or the remote shell that stands for it, and the relays of its output. */
final class RankProcess {
  private static final Map<Integer, String> SIGNAL_EXIT_CODES =
      Map.of(
          129, "SIGHUP", 130, "SIGINT", 134, "SIGABRT", 137, "SIGKILL", 138, "SIGUSR1", 143,
          "SIGTERM");
  private static final int SSH_FAILED = 255;
  private static final String DEBUGGER_AWAITED = "Listening for transport dt_socket at address: ";

  /**
   * Some of its ranks have ended.
   *
   * @param report what to say if they have failed
   */
  record Outcome(List<Integer> ranks, int exitCode, boolean wasAborted, Supplier<String> report) {}

  private final List<Integer> ranks;

  /** Those that have not said that they have ended, as a rank that is a thread does. */
  private final Set<Integer> running;

  private final Consumer<Outcome> onThreadEnded;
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
      JobPlan.Jvm jvm,
      JobPlan plan,
      Map<String, String> environment,
      JobSecret secret,
      Terminal terminal,
      Consumer<Outcome> onThreadEnded) {
    ranks = jvm.ranks();
    running = new ConcurrentSkipListSet<>(ranks);
    int rank = ranks.getFirst();
    this.onThreadEnded = onThreadEnded;
    this.secret = secret;
    host = plan.placement().hosts().get(rank);
    Optional<RemoteShell> shell = plan.placement().shellFor(rank);
    remote = shell.isPresent();
    hostName = plan.placement().hostName(rank);
    List<String> command = jvm.command();
    HostShare share = jvm.share();
    ProcessBuilder builder =
        new ProcessBuilder(shell.map(s -> s.command(host)).orElseGet(() -> share.fillIn(command)));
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
      throw new LaunchException("cannot start " + name(ranks) + ": " + e.getMessage(), e);
    }
    if (remote) {
      String script = RemoteShell.script(Path.of("").toAbsolutePath(), environment, command, share);
      // A long script fills the pipe until the remote shell has connected.
      Thread.ofPlatform().daemon().name("script-" + rank).start(() -> send(script));
    } else {
      sendSecret(Long.toString(process.pid()));
    }
    if (plan.listRanks()) {
      onStart(() -> ranks.forEach(each -> terminal.report("rank " + each + " is " + place())));
    }
    String prefix = ranks.size() > 1 || rank < plan.unprefixed() ? "" : "[" + rank + "] ";
    boolean debugged = plan.debugged().filter(ranks::contains).isPresent();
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
                            plan.debugged().orElseThrow(),
                            place(),
                            text.substring(DEBUGGER_AWAITED.length()).strip()));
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
              if (plan.style() == OutputStyle.PREFIXED || ranks.size() > 1 || !keepIfReason(line)) {
                err.write(line);
              }
            },
            this::onMessage,
            err::finish);
  }

  private void onMessage(String message) {
    if (message.startsWith(Uplink.ABORTED_BY)) {
      abortedBy = message.substring(Uplink.ABORTED_BY.length());
    } else if (message.startsWith(Uplink.ENDED)) {
      Ending ending = Ending.parse(message.substring(Uplink.ENDED.length()));
      List<Integer> ended = List.of(ending.rank());
      running.remove(ending.rank());
      onThreadEnded.accept(
          new Outcome(
              ended,
              ending.exitCode(),
              false,
              () -> describe(ended, ending.exitCode(), "", ending.reason())));
    } else if (input != null) {
      input.onRequest();
    }
  }

  /** For a process that has exited: how the ranks that it still had have ended. */
  Outcome outcome(boolean keepGoing) throws InterruptedException {
    if (!hasStarted() || ranks.size() > 1 || (process.exitValue() != 0 && keepGoing)) {
      // The news that it did start, of an abort or of its threads may still be in the pipe.
      drainOutput();
    }
    List<Integer> last = running();
    // A remote shell that starts no rank has failed, whatever it says, and so have threads that are
    // cut short.
    boolean fails = !hasStarted() || ranks.size() > 1;
    int exitCode = last.isEmpty() ? 0 : process.exitValue() == 0 && fails ? 1 : process.exitValue();
    return new Outcome(last, exitCode, !abortedBy.isEmpty(), () -> describeExit(last));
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

  List<Integer> running() {
    return List.copyOf(running);
  }

  Host host() {
    return host;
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
  private String describeExit(List<Integer> last) {
    int exitCode = process.exitValue();
    if (!hasStarted()) {
      return "cannot start %s on %s: the remote shell ended with exit code %d"
          .formatted(name(last), host, exitCode);
    }
    if (!abortedBy.isEmpty()) {
      return "rank %s aborted the job with exit code %d".formatted(abortedBy, exitCode);
    }
    String meaning =
        remote && exitCode == SSH_FAILED
            ? "from ssh, a signal or a lost connection"
            : SIGNAL_EXIT_CODES.getOrDefault(exitCode, "");
    return ranks.size() > 1 && exitCode == 0
        ? name(last) + " did not finish, since a rank halted the JVM"
        : describe(last, exitCode, meaning, ranks.size() > 1 ? "the whole JVM has ended" : reason);
  }

  private String describe(List<Integer> failed, int exitCode, String meaning, String why) {
    return "%s%s failed with exit code %d%s%s"
        .formatted(
            name(failed),
            remote ? " on " + host : "",
            exitCode,
            meaning.isEmpty() ? "" : " (" + meaning + ")",
            why.isEmpty() ? "" : ": " + why);
  }

  private static String name(List<Integer> some) {
    return some.size() == 1 ? "rank " + some.getFirst() : "ranks " + some;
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
    if (!text.startsWith(RankMain.REASON_MARK)) {
      return false;
    }
    reason = text.substring(RankMain.REASON_MARK.length()).strip();
    return true;
  }
}
