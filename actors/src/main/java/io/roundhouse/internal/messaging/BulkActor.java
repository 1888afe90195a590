package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.wire.Notice;
import java.util.function.Consumer;

/** Moves large messages on, as the rails' copy actors report what has become of their chunks. */
public final class BulkActor extends LoopActor<ChunkReport> {
  private final Traffic traffic;

  public BulkActor(Traffic traffic, Consumer<Throwable> faults) {
    super(faults);
    this.traffic = traffic;
  }

  @Override
  public void onMessage(ChunkReport report) {
    Peer peer = traffic.peers.get(report.peer());
    Bulk.With large = traffic.bulk.with(peer);
    switch (report) {
      case ChunkReport.Drained drained ->
          large.receives().onDrained(drained.pull(), drained.fault());
      case ChunkReport.Filled filled -> large.sends().onFilled(filled);
      case ChunkReport.Withdrawn withdrawn -> large.sends().onWithdrawn(withdrawn.message());
      case ChunkReport.Adopted adopted -> peer.tell(new Notice.Adopted(adopted.message()));
      case ChunkReport.Regranted regranted -> large.sends().onRegranted(regranted);
      case ChunkReport.Unfilled unfilled -> large.losses().keep(unfilled.chunk());
      case ChunkReport.Detached detached -> large.receives().onDetached(detached.message());
      case ChunkReport.Unpulled unpulled ->
          large.receives().onUnpulled(unpulled.pull(), unpulled.granted());
    }
    traffic.departures.continueIfClosing();
  }
}
