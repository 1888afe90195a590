package io.roundhouse.internal.messaging;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.rail.Arrivals;
import io.roundhouse.internal.rail.RailEvent;

/**
 * The addresses of the actors that carry a rank's messages. What comes to any of them is handled in
 * the order of its causes.
 */
public record Messaging(
    LoopRef<MessagingActor.Command> commands,
    LoopRef<Transfer<?>> transfers,
    LoopRef<Run<?>> rounds,
    LoopRef<Arrivals> arrivals,
    LoopRef<LinkActor.Command> links,
    LoopRef<RailEvent> railEvents,
    LoopRef<ChunkReport> chunks,
    LoopRef<RelayActor.Command> relays,
    LoopRef<News> membership,
    LoopRef<Observation> watchdog) {
  public static Messaging on(EventLoop loop) {
    return new Messaging(
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop));
  }
}
