package io.roundhouse.internal.route;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.roster.RailPair;
import io.roundhouse.internal.wire.LinkSignal;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One way to a peer: a rail of this rank, paired with one of the peer's. */
public final class Route {
  static final String NO_ANSWER = "it does not answer";

  public final RailPair pair;
  public final RailRules.Traits traits;
  public final ActorRef<RailActor.Command> rail;
  public final ActorRef<CopyActor.Command> copy;
  public final RateMeter meter = new RateMeter();

  /** Null unless the link is up. */
  @Nullable Lane lane;

  /** Whether frames wait at the rail's actor. */
  boolean isFull;

  /** That of the latest link, or attempt at one. */
  long epoch;

  boolean connecting;
  long changedNanos;

  /** Links and attempts that have failed since one last came up. */
  int failures;

  String lastFailure = NO_ANSWER;
  boolean failedLocally;
  boolean everUp;

  /** For how many more answered ticks it may have chunks that are not acknowledged. */
  int ticksStaging;

  // Whether it is alive, and how quick.
  boolean heard;
  boolean pinged;
  long pingedNanos;
  long silentNanos;
  long bestRoundTripNanos = Long.MAX_VALUE;

  /** As its transport measured it when the link came up, without any loop's delays. */
  long wireRoundTripNanos;

  /** How much it is owed under the policies with fixed shares. */
  double share;

  public Route(
      RailPair pair,
      RailRules.Traits traits,
      ActorRef<RailActor.Command> rail,
      ActorRef<CopyActor.Command> copy) {
    this.pair = pair;
    this.traits = traits;
    this.rail = rail;
    this.copy = copy;
  }

  /** For a route that {@link Routes} has just chosen, and that is therefore up. */
  public Lane lane() {
    return Objects.requireNonNull(lane);
  }

  public boolean isFull() {
    return isFull;
  }

  public void count(Counters.Kind kind, long amount) {
    traits.counters().add(kind, amount);
  }

  public void onDelayed(String cause) {
    lastFailure = cause;
  }

  /** Something has come in on it. */
  public void onHeard() {
    heard = true;
  }

  public void onRoom(Lane reported, boolean full) {
    if (reported.equals(lane)) {
      isFull = full;
    }
  }

  public void onPing(Link link) {
    if (lane != null && lane.link.equals(link)) {
      post(LinkSignal.PONG);
    }
  }

  public void onPong(Link link, long now) {
    if (pinged && lane != null && lane.link.equals(link)) {
      pinged = false;
      bestRoundTripNanos = Math.min(bestRoundTripNanos, now - pingedNanos);
    }
  }

  /** Sends a frame on a route that is up. If that has to wait, it does so at the rail's actor. */
  public void post(OutgoingFrame frame) {
    Lane open = lane();
    if (!open.isOnFirstLoop || !open.tryPost(frame)) {
      rail.tell(new RailActor.Post(open, frame));
    }
  }

  /** Sends nothing more on a link that is closed, or is about to be. */
  public void stopUsing(long closedEpoch) {
    if (lane != null && lane.link.epoch() <= closedEpoch) {
      lane = null;
    }
  }

  /** Closes its link, and has the peer told, who may have to make the next one. */
  public void breakOff(int peer, String cause) {
    if (lane != null) {
      stopUsing(epoch);
      rail.tell(new RailActor.Close(peer, epoch, cause, true));
    }
  }

  boolean isUp() {
    return lane != null;
  }

  /** Ends an attempt at a link. */
  void giveUp(int peer) {
    stopUsing(epoch);
    rail.tell(new RailActor.Close(peer, epoch, lastFailure, false));
  }

  void connect(int peer, long newEpoch, long now) {
    epoch = newEpoch;
    connecting = true;
    changedNanos = now;
    rail.tell(new RailActor.Connect(peer, pair.remote(), newEpoch));
  }
}
