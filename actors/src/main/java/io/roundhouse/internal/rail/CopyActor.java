package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.rail.RailActor.Fill;
import io.roundhouse.internal.rail.RailActor.Pull;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.util.ArrayDeque;

/**
 * The superpipeline's first stage: fills staging slots from users' memory, and drains arrived ones
 * into it. It lets the post actor take each chunk before it copies the next, so that the wire works
 * meanwhile.
 */
final class CopyActor extends LoopActor<CopyActor.Command> {
  sealed interface Command {}

  record Stage(Fill fill) implements Command {}

  record Drain(Pull pull, Slot slot) implements Command {}

  record Acknowledged(Channel channel, long chunks) implements Command {}

  record Closed(Channel channel, String cause) implements Command {}

  record Disconnected(int peer) implements Command {}

  /** The post actor has taken a chunk, or has freed slots. */
  enum Next implements Command {
    POSTED,
    RECYCLED
  }

  private final RailContext rail;
  private final ActorRef<Command> self;
  private final ActorRef<RailActor.Command> railActor;
  private final ActorRef<PostActor.Command> post;
  private final ArrayDeque<Fill> waiting = new ArrayDeque<>();
  private boolean posting;

  static Behavior<Command> create(
      RailContext rail, ActorRef<RailActor.Command> railActor, ActorRef<PostActor.Command> post) {
    return Behaviors.setup(context -> new CopyActor(rail, context.getSelf(), railActor, post));
  }

  private CopyActor(
      RailContext rail,
      ActorRef<Command> self,
      ActorRef<RailActor.Command> railActor,
      ActorRef<PostActor.Command> post) {
    super(rail.faults());
    this.rail = rail;
    this.self = self;
    this.railActor = railActor;
    this.post = post;
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case Stage(Fill fill) -> waiting.addLast(fill);
      case Drain(Pull pull, Slot slot) -> drain(pull, slot);
      case Next next -> posting &= next != Next.POSTED;
      case Acknowledged(Channel channel, long chunks) ->
          post.tell(new PostActor.Acknowledged(channel, chunks, self));
      case Disconnected(int peer) -> post.tell(new PostActor.Disconnected(peer));
      case Closed(Channel channel, String cause) -> {
        waiting.removeIf(this::handBackIfClosed);
        post.tell(new PostActor.Closed(channel, cause, self));
      }
    }
    stageNext();
  }

  private void stageNext() {
    while (!posting && !waiting.isEmpty()) {
      Fill fill = waiting.getFirst();
      if (!handBackIfClosed(fill)) {
        Slot slot = fill.channel().link.claimChunk(fill.grant().slot());
        if (slot == null) {
          return;
        }
        stage(fill, slot);
      }
      waiting.removeFirst();
    }
  }

  private boolean handBackIfClosed(Fill fill) {
    if (fill.channel().isClosed()) {
      rail.matching().tell(new MatchingActor.Filled(fill, 0, null));
    }
    return fill.channel().isClosed();
  }

  private void stage(Fill fill, Slot slot) {
    Grant grant = fill.grant();
    ChunkSource source = fill.source();
    Fault fault =
        source == null
            ? null
            : source.read(grant.offset(), slot.memory(), Grant.CHUNK_HEADER_BYTES, grant.length());
    Grant answer = source == null || fault != null ? grant.refused() : grant;
    answer.writeTo(slot.memory(), 0);
    posting = true;
    post.tell(new PostActor.Post(fill.channel(), new StagedChunk(slot, answer), self));
    rail.matching().tell(new MatchingActor.Filled(fill, answer.length(), fault));
  }

  private void drain(Pull pull, Slot slot) {
    Grant header = Grant.read(slot.memory(), 0);
    if (header.message() != pull.receive().message() || header.offset() != pull.offset()) {
      throw new IllegalStateException("a chunk came as " + header + " for another grant");
    }
    Fault fault =
        header.length() == 0
            ? MatchingActor.Drained.REFUSED
            : pull.receive()
                .write(pull.offset(), slot.memory(), Grant.CHUNK_HEADER_BYTES, pull.length());
    railActor.tell(new RailActor.SlotDrained(slot));
    rail.matching().tell(new MatchingActor.Drained(pull, fault));
  }
}
