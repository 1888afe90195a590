package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.bootstrap.ControlPlane;
import java.util.function.Consumer;

/**
 * What a rail's actors work with.
 *
 * @param index the rail's place among this rank's rails
 */
public record RailContext(
    int index,
    Port port,
    int ranks,
    int ringBytes,
    ControlPlane control,
    ActorRef<MatchingActor.Command> matching,
    ActorRef<ProgressActor.Command> progress,
    Consumer<Throwable> faults) {}
