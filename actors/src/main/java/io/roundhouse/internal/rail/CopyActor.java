package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.rail.RailActor.Fill;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.ChunkLayout;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The superpipeline's first stage: fills staging slots from users' memory, and drains arrived ones
 * into it. It lets the post actor take each chunk before it copies the next, so that the wire works
 * meanwhile.
 */
final class CopyActor extends LoopActor<CopyActor.Command> {
  sealed interface Command {}

  record Stage(Fill fill) implements Command {}

  record Drain(Landing landing) implements Command {}

  /** Further flags of a chunk have been seen. */
  record DrainBlocks(Landing landing) implements Command {}

  /** Copies a chunk straight out of its sender's memory. */
  record Fetch(Pull pull, RemoteReads.Mapped memory) implements Command {}

  record Acknowledged(Channel channel, long chunks) implements Command {}

  record Closed(Channel channel, String cause) implements Command {}

  record Disconnected(int peer) implements Command {}

  /** The post actor has taken a chunk. */
  enum Posted implements Command {
    INSTANCE
  }

  /** The post actor has freed slots. */
  record Recycled(long pacedBytes) implements Command {}

  private final RailContext rail;
  private final ActorRef<Command> self;
  private final ActorRef<RailActor.Command> railActor;
  private final ActorRef<PostActor.Command> post;
  private final ArrayDeque<Fill> waiting = new ArrayDeque<>();

  /**
   * Many receivers may give this rank a turn at once, which its own port could not queue either.
   */
  private final ArrayDeque<Fill> paced = new ArrayDeque<>();

  private long pacedBytes;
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
      case Stage(Fill fill) -> (isPaced(fill) ? paced : waiting).addLast(fill);
      case Drain(Landing landing) -> drain(landing);
      case DrainBlocks(Landing landing) -> drainBlocks(landing);
      case Fetch(Pull pull, RemoteReads.Mapped memory) -> fetch(pull, memory);
      case Posted _ -> posting = false;
      case Recycled(long bytes) -> pacedBytes -= bytes;
      case Acknowledged(Channel channel, long chunks) ->
          post.tell(new PostActor.Acknowledged(channel, chunks, self));
      case Disconnected(int peer) -> post.tell(new PostActor.Disconnected(peer));
      case Closed(Channel channel, String cause) -> {
        waiting.removeIf(this::handBackIfClosed);
        paced.removeIf(this::handBackIfClosed);
        post.tell(new PostActor.Closed(channel, cause, self));
      }
    }
    stageNext();
  }

  private static boolean isPaced(Fill fill) {
    return fill.source() != null && fill.source().isPaced() && fill.channel().link.retainsChunks();
  }

  private void stageNext() {
    while (!posting) {
      ArrayDeque<Fill> queue = paced.isEmpty() || pacedBytes >= rail.portWindow() ? waiting : paced;
      Fill fill = queue.peekFirst();
      if (fill == null) {
        return;
      }
      if (!handBackIfClosed(fill)) {
        Link link = fill.channel().link;
        Grant grant = fill.grant();
        Slot slot =
            grant.blockBytes() == 0
                ? link.claimWholeChunk(grant.slot())
                : link.claimChunk(grant.slot());
        if (slot == null) {
          return;
        }
        stage(fill, slot);
      }
      queue.removeFirst();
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
    Fault fault = source == null ? null : fill(slot, source, grant);
    Grant answer = source == null || fault != null ? grant.refused() : grant;
    answer.writeTo(slot.memory(), 0);
    int windowBytes = isPaced(fill) ? answer.length() : 0;
    pacedBytes += windowBytes;
    posting = true;
    post.tell(new PostActor.Post(fill.channel(), new StagedChunk(slot, answer, windowBytes), self));
    rail.matching().tell(new MatchingActor.Filled(fill, answer.length(), fault));
  }

  private static @Nullable Fault fill(Slot slot, ChunkSource source, Grant grant) {
    ChunkLayout layout = grant.layout();
    for (int block = 0, at = 0; at < grant.length(); block++, at += layout.blockBytes()) {
      Fault fault =
          source.read(
              grant.offset() + at,
              slot.memory(),
              layout.slotOffset(at),
              layout.run(at, grant.length()));
      if (fault != null) {
        return fault;
      }
      if (block < layout.flags()) {
        layout.raise(slot.memory(), block);
      }
    }
    return null;
  }

  private void drain(Landing landing) {
    Pull pull = landing.pull;
    if (!pull.isRead() && header(landing).length() == 0) {
      landing.fault = MatchingActor.Drained.REFUSED;
    }
    landing.drain(pull.length());
    railActor.tell(new RailActor.SlotDrained(landing.slot));
    rail.matching().tell(new MatchingActor.Drained(pull, landing.fault));
  }

  private static Grant header(Landing landing) {
    Grant header = Grant.read(landing.slot.memory(), 0);
    if (header.message() != landing.pull.receive().message()
        || header.offset() != landing.pull.offset()) {
      throw new IllegalStateException("a chunk came as " + header + " for another grant");
    }
    return header;
  }

  private static void drainBlocks(Landing landing) {
    // A closed channel has given its slots back.
    if (!landing.pull.channel().isClosed()) {
      do {
        landing.drain(landing.blocksSeen * landing.layout.blockBytes());
      } while (landing.seeFlags());
    }
  }

  private void fetch(Pull pull, RemoteReads.Mapped memory) {
    if (pull.channel().isClosed()) {
      rail.matching().tell(new MatchingActor.Unpulled(pull, false));
      return;
    }
    Fault fault;
    try {
      MemorySegment source = memory.view(pull.place().address() + pull.offset(), pull.length());
      fault = pull.receive().write(pull.offset(), source, 0, pull.length());
    } catch (TransportException e) {
      fault = Fault.causedBy("the sender's buffer could not be mapped", e);
    }
    if (!memory.isIntact()) {
      fault = Fault.rankFailed(pull.channel().peer(), "has given up the message while it was read");
    }
    rail.matching().tell(new MatchingActor.Drained(pull, fault));
  }
}
