package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.transport.Port;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/**
 * What a rail's actors work with.
 *
 * @param index the rail's place among this rank's rails
 * @param onFirstLoop whether it shares the messaging actor's loop
 * @param isOwner whether the caller is running the rail's loop
 * @param postponed runs a task on that loop after so many nanoseconds, or before it sleeps
 */
public record RailContext(
    int index,
    int rank,
    Port port,
    int ranks,
    int ringBytes,
    int maxFrameBytes,
    boolean onFirstLoop,
    BooleanSupplier isOwner,
    ObjLongConsumer<Runnable> postponed,
    Dialler dialler,
    ActorRef<RailActor.Command> rail,
    ActorRef<CopyActor.Command> copy,
    ActorRef<PostActor.Command> post,
    ActorRef<ProgressActor.Command> progress,
    ActorRef<Arrivals> arrivals,
    ActorRef<RailEvent> events,
    ActorRef<ChunkReport> chunks) {}
