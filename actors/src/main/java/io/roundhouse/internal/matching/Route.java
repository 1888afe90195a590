package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.RailActor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One way to a peer: a rail of this rank, paired with one of the peer's. */
final class Route {
  final RailPair pair;
  final Consumer<RailActor.Command> rail;

  /** Null unless the link is up. */
  @Nullable Channel channel;

  boolean down;
  int pulls;

  Route(RailPair pair, Consumer<RailActor.Command> rail) {
    this.pair = pair;
    this.rail = rail;
  }
}
