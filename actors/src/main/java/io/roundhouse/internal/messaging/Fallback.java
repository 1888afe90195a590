package io.roundhouse.internal.messaging;

import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.agrona.concurrent.NanoClock;
import org.slf4j.Logger;

/**
 * Moves a pair of ranks to the next transport when no link of the first ever comes up. The lower
 * rank decides, and the higher one follows when it is offered a link there.
 */
final class Fallback {
  private static final Logger LOG = Logging.of(Fallback.class);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** For a rank on which the first transport has failed before, and has never worked. */
  private static final Duration SHORT_PATIENCE = Duration.ofSeconds(1);

  private static final int TREE_DEGREE = 8;

  private final int rank;
  private final Peers peers;
  private final NanoClock clock;
  private final long patienceNanos;

  /** Each is given once the reserve works, since the peer may simply have ended. */
  private final Map<Peer, String> warnings = new HashMap<>();

  private boolean firstHasWorked;
  private boolean firstHasFailed;
  private boolean warned;

  Fallback(Peers peers, Traffic.Wiring wiring) {
    this.peers = peers;
    rank = wiring.topology().rank();
    clock = wiring.clock();
    patienceNanos =
        Math.min(PATIENCE.toNanos(), wiring.settings().timeouts().unreachable().toNanos() / 2);
  }

  void onTick(Routes routes) {
    long patience =
        firstHasFailed && !firstHasWorked
            ? Math.min(SHORT_PATIENCE.toNanos(), patienceNanos)
            : patienceNanos;
    if (routes.isUndecided() && rank < routes.peer && routes.unheardNanos() > patience) {
      routes.giveUpConnecting();
    }
  }

  /** Call it before any news of a rail's link is acted on. */
  void onNewsOf(Peer peer, int rail) {
    Routes routes = peer.routes;
    if (routes.isUndecided() && routes.on(rail).pair.isReserve() && peer.isConnected()) {
      useReserve(routes);
    }
  }

  /** For a link that went down while the transport was undecided. */
  void onDown(Peer peer) {
    Routes routes = peer.routes;
    if (rank < routes.peer && routes.haveAllFailed()) {
      String failed = routes.transport();
      String causes = routes.describeFailures();
      useReserve(routes);
      warnings.put(
          peer,
          "Ranks %d and %d use %s, because no %s link came up between them, and others may do the same. Run roundhouse check, or take %s out of roundhouse.transports. The cause: %s"
              .formatted(rank, routes.peer, routes.transport(), failed, failed, causes));
    }
  }

  /** Call it before the link is used. */
  void onUp(Peer peer) {
    firstHasWorked |= peer.routes.isUndecided();
    String warning = warnings.remove(peer);
    if (warning != null) {
      warn(warning);
    }
  }

  /** Only the first warning goes up a tree to rank 0, so that a job logs one. */
  void warn(String warning) {
    if (warned) {
      return;
    }
    warned = true;
    Peer parent = rank == 0 ? null : peers.get((rank - 1) / TREE_DEGREE);
    if (parent == null || parent.departure() != null) {
      LOG.warn("{}", warning);
    } else {
      parent.tell(new Notice.FellBack(warning));
    }
  }

  private void useReserve(Routes routes) {
    firstHasFailed = true;
    routes.useReserve(clock.nanoTime());
  }
}
