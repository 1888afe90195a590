package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.RailActor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One way to a peer: a rail of this rank, paired with one of the peer's. */
final class Route {
  static final String NO_ANSWER = "it does not answer";

  final RailPair pair;
  final RailRules.Traits traits;
  final Consumer<RailActor.Command> rail;
  final RateMeter meter = new RateMeter();

  /** Null unless the link is up. */
  @Nullable Channel channel;

  /** That of the latest link, or attempt at one. */
  long epoch;

  boolean connecting;
  long changedNanos;

  /** Links and attempts that have failed since one last came up. */
  int failures;

  String lastFailure = NO_ANSWER;
  boolean everUp;

  // Whether it is alive, and how quick.
  boolean heard;
  boolean pinged;
  long pingedNanos;
  long silentNanos;
  long bestRoundTripNanos = Long.MAX_VALUE;

  /** How much it is owed under the policies with fixed shares. */
  double share;

  Route(RailPair pair, RailRules.Traits traits, Consumer<RailActor.Command> rail) {
    this.pair = pair;
    this.traits = traits;
    this.rail = rail;
  }

  void count(Counters.Kind kind, long amount) {
    traits.counters().add(kind, amount);
  }

  boolean isUp() {
    return channel != null;
  }

  void connect(int peer, long newEpoch, long now) {
    epoch = newEpoch;
    connecting = true;
    changedNanos = now;
    rail.accept(new RailActor.Connect(peer, pair.remote(), newEpoch));
  }

  /** Sends nothing more on a link that is closed, or is about to be. */
  void stopUsing(long closedEpoch) {
    if (channel != null && channel.epoch() <= closedEpoch) {
      channel = null;
    }
  }
}
