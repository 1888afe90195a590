package io.roundhouse.internal.messaging;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Transfers;

/**
 * The messaging actor's addresses. What comes to any of them is handled in the order of its causes.
 */
public record Messaging(
    LoopRef<MessagingActor.Command> commands,
    LoopRef<Outbound> sends,
    LoopRef<Inbound> receives,
    LoopRef<Transfers> rounds,
    LoopRef<Arrival> arrivals,
    LoopRef<RailEvent> railEvents,
    LoopRef<ChunkReport> chunks) {
  public static Messaging on(EventLoop loop) {
    return new Messaging(
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop),
        new LoopRef<>(loop));
  }
}
