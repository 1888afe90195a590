package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.DispatcherSelector;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Port;
import java.util.function.Consumer;

/**
 * What a rail's actors work with.
 *
 * @param index the rail's place among this rank's rails
 * @param onFirstLoop whether it shares the collective actors' loop, so that they can write its
 *     blocks
 * @param blocks takes the blocks that arrive
 */
public record RailContext(
    int index,
    Port port,
    int ranks,
    int ringBytes,
    boolean blockFlags,
    int portWindow,
    boolean onFirstLoop,
    Consumer<MatchingActor.Block> blocks,
    ActorRef<MatchingActor.Command> matching,
    ActorRef<ProgressActor.Command> progress,
    DispatcherSelector loop,
    Consumer<Throwable> faults) {}
