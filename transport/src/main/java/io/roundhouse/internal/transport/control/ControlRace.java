package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.InetAddresses;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Dials a rank on another host. Any of its endpoints may be a black hole or lead to someone else,
 * so each gets only a head start on the next. Once one is proven, the rest are tried at once, and
 * all that are proven are kept.
 */
final class ControlRace {
  private static final Duration HEAD_START = Duration.ofMillis(250);

  private record Try(InetSocketAddress endpoint, int attempt) {}

  private record Runner(Try of, ControlConnection connection) {}

  private final int peer;
  private final List<InetSocketAddress> endpoints;
  private final Supplier<Handshake> handshakes;
  private final Epoll epoll;
  private final ControlTimers timers;
  private final ControlConnector.Outcomes outcomes;
  private final Queue<Try> waiting = new ArrayDeque<>();
  private final Map<Integer, Runner> runners = new HashMap<>();
  private final Map<InetSocketAddress, String> errors = new HashMap<>();
  private final Set<InetSocketAddress> answered = new HashSet<>();
  private boolean connected;
  private boolean over;

  ControlRace(
      int peer,
      List<InetSocketAddress> endpoints,
      Supplier<Handshake> handshakes,
      Epoll epoll,
      ControlTimers timers,
      ControlConnector.Outcomes outcomes) {
    this.peer = peer;
    this.endpoints = endpoints;
    this.handshakes = handshakes;
    this.epoll = epoll;
    this.timers = timers;
    this.outcomes = outcomes;
    endpoints.forEach(endpoint -> waiting.add(new Try(endpoint, 1)));
  }

  void start(Duration patience) {
    timers.after(patience, this::giveUp);
    startNext();
  }

  boolean isOver() {
    return over;
  }

  boolean owns(int descriptor) {
    return runners.containsKey(descriptor);
  }

  void onReady(int descriptor) {
    Runner runner = runners.remove(descriptor);
    if (runner == null) {
      return;
    }
    try {
      if (!runner.connection.shakeHands()) {
        runners.put(descriptor, runner);
        return;
      }
      runner.connection.choose();
    } catch (TransportException e) {
      runner.connection.close();
      noteAnswer(runner.of, e);
      noteFailure(runner, String.valueOf(e.getMessage()));
      startNext();
      return;
    }
    connected = true;
    outcomes.onProven(runner.connection);
    startNext();
  }

  void cancel() {
    over = true;
    waiting.clear();
    runners.values().forEach(runner -> runner.connection.close());
    runners.clear();
  }

  private void noteFailure(Runner runner, String cause) {
    Try failed = runner.of;
    if (!runner.connection.handshake().isChallenged()) {
      errors.put(failed.endpoint, cause);
      return;
    }
    errors.put(
        failed.endpoint,
        "the handshake failed, as it does if another rank or job listens there: " + cause);
    if (failed.attempt < ControlConnector.DIAL_ATTEMPTS) {
      waiting.add(new Try(failed.endpoint, failed.attempt + 1));
    }
  }

  private void startNext() {
    for (Try next = waiting.poll(); next != null; next = waiting.poll()) {
      try {
        ControlConnection connection =
            new ControlConnection(TcpSocket.dial(next.endpoint, null), handshakes.get(), epoll);
        runners.put(connection.descriptor(), new Runner(next, connection));
        timers.after(connected ? Duration.ZERO : HEAD_START, this::startNext);
        onReady(connection.descriptor());
        return;
      } catch (TransportException e) {
        noteAnswer(next, e);
        errors.put(next.endpoint, String.valueOf(e.getMessage()));
      }
    }
    if (runners.isEmpty()) {
      giveUp();
    }
  }

  private void giveUp() {
    if (over) {
      return;
    }
    cancel();
    if (connected) {
      return;
    }
    String tried =
        endpoints.stream()
            .map(at -> InetAddresses.describe(at) + ": " + errors.getOrDefault(at, "no answer"))
            .collect(Collectors.joining("; "));
    outcomes.onDialFailed(
        peer,
        endpoints.isEmpty()
            ? "it is on another host, and listens on no TCP address"
            : "none of its addresses can be reached (" + tried + ")",
        !answered.containsAll(endpoints));
  }

  private void noteAnswer(Try failed, TransportException e) {
    e.rethrowIfLocal();
    if (e.blame() != TransportException.Blame.NETWORK) {
      answered.add(failed.endpoint);
    }
  }
}
