package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** Dials and accepts control connections, and keeps them until their peers are proven. */
final class ControlConnector {
  interface Outcomes {
    void onProven(ControlConnection connection);

    /** With {@code silent}, nothing showed that the peer has ended. */
    void onDialFailed(int peer, String cause, boolean silent);
  }

  private record Dial(ControlConnection connection, int attempt) {}

  private record Stranger(ControlConnection connection, long deadlineNanos) {}

  /** A callee hangs up on a rank that stalls or is crowded out, so one hang-up proves nothing. */
  static final int DIAL_ATTEMPTS = 3;

  private static final Duration RETRY = Duration.ofMillis(10);

  /** Five seconds' worth. Callers would wait for ever, so then the rank fails. */
  private static final int MOST_PAUSES = 500;

  private final int rank;
  private final JobSecret secret;
  private final List<ControlAddress> ranks;
  private final List<StreamSocket> listeners;
  private final Epoll epoll;
  private final ControlTimers timers;
  private final Duration patience;
  private final Map<Integer, Dial> dials = new HashMap<>();
  private final SequencedMap<Integer, Stranger> strangers = new LinkedHashMap<>();
  private final Map<Integer, ControlRace> races = new HashMap<>();
  private boolean warned;
  private int pausesInARow;

  ControlConnector(
      int rank,
      JobSecret secret,
      List<ControlAddress> ranks,
      List<StreamSocket> listeners,
      Epoll epoll,
      ControlTimers timers,
      Duration patience) {
    this.rank = rank;
    this.secret = secret;
    this.ranks = ranks;
    this.listeners = listeners;
    this.timers = timers;
    this.epoll = epoll;
    this.patience = patience;
    listeners.forEach(listener -> epoll.add(listener.descriptor()));
  }

  void dial(int peer, Outcomes outcomes) {
    if (ranks.get(peer).host().equals(ranks.get(rank).host())) {
      dial(peer, 1, outcomes);
    } else if (!races.containsKey(peer) || races.get(peer).isOver()) {
      ControlRace race =
          new ControlRace(
              peer, ranks.get(peer).endpoints(), () -> callTo(peer), epoll, timers, outcomes);
      races.put(peer, race);
      race.start(patience);
    }
  }

  /** Whether the peer has proved itself on a connection that it may yet choose. */
  boolean awaitsChoiceOf(int peer) {
    return strangers.values().stream()
        .map(stranger -> stranger.connection.handshake())
        .anyMatch(handshake -> handshake.isProven() && handshake.peer() == peer);
  }

  /**
   * Gives up dialling a peer that is gone. If its proof had already come, messages may follow it,
   * so the connection is returned.
   */
  Optional<ControlConnection> finishDial(int peer) {
    Optional.ofNullable(races.remove(peer)).ifPresent(ControlRace::cancel);
    for (Dial dial : List.copyOf(dials.values())) {
      ControlConnection connection = dial.connection;
      if (connection.handshake().peer() == peer) {
        dials.remove(connection.descriptor());
        try {
          if (connection.shakeHands()) {
            connection.handshake().requireSameVersion();
            return Optional.of(connection);
          }
        } catch (TransportException neverProven) {
          // Then it carries no messages.
        }
        connection.close();
        break;
      }
    }
    return Optional.empty();
  }

  void onReady(int descriptor, Outcomes outcomes) {
    Dial dial = dials.get(descriptor);
    Stranger stranger = strangers.get(descriptor);
    if (dial != null) {
      advance(dial, outcomes);
    } else if (stranger != null) {
      advance(stranger, outcomes);
    } else {
      listeners.stream()
          .filter(listener -> listener.descriptor() == descriptor)
          .findAny()
          .ifPresentOrElse(listener -> accept(listener, outcomes), () -> advanceRace(descriptor));
    }
  }

  private void advanceRace(int descriptor) {
    races.values().removeIf(ControlRace::isOver);
    races.values().stream()
        .filter(race -> race.owns(descriptor))
        .findAny()
        .ifPresent(race -> race.onReady(descriptor));
  }

  /** How long until {@link #runTimers} has work: {@link Long#MAX_VALUE} if it has none. */
  long nanosUntilTimer() {
    long now = System.nanoTime();
    long nanos = timers.nanosUntilDue();
    return strangers.isEmpty() ? nanos : Math.min(nanos, oldestStranger().deadlineNanos - now);
  }

  void runTimers() {
    long now = System.nanoTime();
    while (!strangers.isEmpty() && oldestStranger().deadlineNanos - now <= 0) {
      drop(oldestStranger());
    }
    timers.runDue();
  }

  void close() {
    races.values().forEach(ControlRace::cancel);
    dials.values().forEach(dial -> dial.connection.close());
    strangers.values().forEach(stranger -> stranger.connection.close());
  }

  private Handshake callTo(int peer) {
    return Handshake.ofCaller(secret.forCallsTo(ranks.get(peer).socketName()), rank, peer);
  }

  private void dial(int peer, int attempt, Outcomes outcomes) {
    Dial dial;
    try {
      UnixSocket socket = UnixSocket.connect(ranks.get(peer).socketName());
      if (socket == null) {
        timers.after(RETRY, () -> dial(peer, attempt, outcomes));
        return;
      }
      dial = new Dial(new ControlConnection(socket, callTo(peer), epoll), attempt);
    } catch (TransportException e) {
      e.rethrowIfLocal();
      outcomes.onDialFailed(peer, String.valueOf(e.getMessage()), false);
      return;
    }
    dials.put(dial.connection.descriptor(), dial);
    advance(dial, outcomes);
  }

  private void advance(Dial dial, Outcomes outcomes) {
    ControlConnection connection = dial.connection;
    try {
      if (!connection.shakeHands()) {
        return;
      }
    } catch (TransportException e) {
      dials.remove(connection.descriptor());
      connection.close();
      int peer = connection.handshake().peer();
      if (dial.attempt < DIAL_ATTEMPTS) {
        timers.after(RETRY, () -> dial(peer, dial.attempt + 1, outcomes));
      } else {
        outcomes.onDialFailed(
            peer,
            "the handshake failed, as it does if the secrets differ: " + e.getMessage(),
            false);
      }
      return;
    }
    dials.remove(connection.descriptor());
    outcomes.onProven(connection);
  }

  private void accept(StreamSocket listener, Outcomes outcomes) {
    ControlConnection connection;
    try {
      StreamSocket socket = listener.accept();
      pausesInARow = 0;
      if (socket == null) {
        return;
      }
      Handshake handshake =
          Handshake.ofCallee(secret.forCallsTo(ranks.get(rank).socketName()), rank);
      connection = new ControlConnection(socket, handshake, epoll);
    } catch (TransportException e) {
      pauseAccepting(listener, e);
      return;
    }
    if (strangers.size() >= ranks.size() + Handshake.SPARE_CONNECTIONS) {
      drop(Handshake.firstToDrop(strangers.sequencedValues(), each -> each.connection.handshake()));
    }
    Stranger stranger = new Stranger(connection, System.nanoTime() + patience.toNanos());
    strangers.put(connection.descriptor(), stranger);
    advance(stranger, outcomes);
  }

  /** Out of descriptors, the listener stays readable and would keep the thread spinning. */
  private void pauseAccepting(StreamSocket listener, TransportException cause) {
    if (++pausesInARow > MOST_PAUSES) {
      throw cause;
    }
    if (!warned) {
      warned = true;
      Logging.of(SocketControlPlane.class)
          .warn("rank {} cannot take control connections for now: {}", rank, cause.getMessage());
    }
    epoll.remove(listener.descriptor());
    timers.after(RETRY, () -> epoll.add(listener.descriptor()));
  }

  private void advance(Stranger stranger, Outcomes outcomes) {
    try {
      if (!stranger.connection.shakeHands() || !stranger.connection.isChosen()) {
        return;
      }
    } catch (TransportException notOneOfUs) {
      drop(stranger);
      return;
    }
    strangers.remove(stranger.connection.descriptor());
    outcomes.onProven(stranger.connection);
  }

  private Stranger oldestStranger() {
    return strangers.sequencedValues().getFirst();
  }

  private void drop(Stranger stranger) {
    strangers.remove(stranger.connection.descriptor());
    stranger.connection.close();
  }
}
