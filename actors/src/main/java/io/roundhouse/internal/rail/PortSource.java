package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortListener;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;

/** Turns what a poll finds on one rail into messages. */
record PortSource(
    RailContext rail,
    ActorRef<RailActor.Command> railActor,
    SlotGrants grants,
    Consumer<Landing> onBlocksLanded)
    implements PortListener {
  Port port() {
    return rail.port();
  }

  int poll() {
    int found = port().poll(this);
    return found > 0 ? found : grants.pollFlags(onBlocksLanded);
  }

  @Override
  public void onFrame(Link link, long offset, int length, long position) {
    railActor.tell(new RailActor.FrameArrived(link, offset, length, position));
  }

  @Override
  public void onBlock(Link link, long offset, int length, long position) {
    MemorySegment memory = Objects.requireNonNull(link.blocks()).inbox();
    rail.blocks()
        .accept(new MatchingActor.Block(link, rail.index(), memory, offset, length, position));
  }

  @Override
  public void onRead(Link link) {
    railActor.tell(new RailActor.ReadFinished(link));
  }

  @Override
  public void onChunk(Link link, int slot) {
    railActor.tell(new RailActor.ChunkArrived(link, slot));
  }

  @Override
  public void onRoom(Link link) {
    railActor.tell(new RailActor.RoomFreed(link));
  }

  @Override
  public void onFailure(Link link, String cause) {
    railActor.tell(new RailActor.LinkFailed(link, cause));
  }
}
