package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import io.roundhouse.internal.config.Settings.Pipeline.BlockFlags;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Port;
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
    BlockFlags blockFlags,
    ActorRef<MatchingActor.Command> matching,
    ActorRef<ProgressActor.Command> progress,
    DispatcherSelector loop,
    Consumer<Throwable> faults) {}
