package io.roundhouse.internal.hca;

import akka.actor.typed.ActorRef;

/** A device's actor. Its ports are so many of the rank's rails in a row. */
public record Hca(ActorRef<HcaActor.Command> actor, int firstRail, int rails, boolean hasEvents) {
  public boolean hasRail(int rail) {
    return firstRail <= rail && rail < firstRail + rails;
  }
}
