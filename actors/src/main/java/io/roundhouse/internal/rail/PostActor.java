package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.MatchingActor;
import java.util.stream.Stream;

/**
 * The superpipeline's second stage: posts filled chunks, and recycles their slots once the peer has
 * them.
 */
final class PostActor extends LoopActor<PostActor.Command> {
  sealed interface Command {}

  record Post(Channel channel, StagedChunk chunk, ActorRef<CopyActor.Command> copy)
      implements Command {}

  record Retry(Channel channel) implements Command {}

  record Acknowledged(Channel channel, long chunks, ActorRef<CopyActor.Command> copy)
      implements Command {}

  record Closed(Channel channel, String cause, ActorRef<CopyActor.Command> copy)
      implements Command {}

  record Disconnected(int peer) implements Command {}

  private final RailContext rail;

  static Behavior<Command> create(RailContext rail) {
    return new PostActor(rail);
  }

  private PostActor(RailContext rail) {
    super(rail.faults());
    this.rail = rail;
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case Post(Channel channel, StagedChunk chunk, ActorRef<CopyActor.Command> copy) -> {
        channel.unposted.addLast(chunk);
        postWaiting(channel);
        copy.tell(CopyActor.Posted.INSTANCE);
      }
      case Disconnected(int peer) -> rail.matching().tell(new MatchingActor.Disconnected(peer));
      case Retry(Channel channel) -> postWaiting(channel);
      case Acknowledged(Channel channel, long chunks, ActorRef<CopyActor.Command> copy) -> {
        long pacedBytes = 0;
        for (; channel.chunksAcknowledged < chunks; channel.chunksAcknowledged++) {
          StagedChunk chunk = channel.unacknowledged.removeFirst();
          pacedBytes += chunk.pacedBytes();
          channel.link.recycle(chunk.slot());
        }
        copy.tell(new CopyActor.Recycled(pacedBytes));
      }
      case Closed(Channel channel, String cause, ActorRef<CopyActor.Command> copy) -> {
        long pacedBytes =
            Stream.concat(channel.unacknowledged.stream(), channel.unposted.stream())
                .mapToLong(StagedChunk::pacedBytes)
                .sum();
        Salvage salvage = Salvage.of(channel);
        copy.tell(new CopyActor.Recycled(pacedBytes));
        rail.matching()
            .tell(
                new MatchingActor.LinkDown(
                    channel.peer(), rail.index(), channel.epoch(), cause, salvage));
      }
    }
  }

  private static void postWaiting(Channel channel) {
    while (!channel.isClosed() && !channel.unposted.isEmpty()) {
      StagedChunk chunk = channel.unposted.getFirst();
      int bytes = chunk.grant().layout().wireBytes();
      if (!channel.link.postChunk(chunk.slot(), chunk.grant().slot(), bytes)) {
        return;
      }
      channel.unposted.removeFirst();
      if (channel.link.retainsChunks()) {
        channel.unacknowledged.addLast(chunk);
      } else {
        channel.link.recycle(chunk.slot());
      }
    }
  }
}
