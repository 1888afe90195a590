package io.roundhouse.internal.pipeline;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The superpipeline's second stage: posts filled chunks, keeps them until the peer has them, and
 * then recycles their slots.
 */
public final class PostActor extends LoopActor<PostActor.Command> {
  /** The post actor's protocol. */
  public sealed interface Command {}

  /** The peer has so many of the link's chunks. */
  public record Acknowledged(Link link, long chunks) implements Command {}

  /** The link may have room again. */
  public record Retry(Link link) implements Command {}

  /**
   * A filled staging slot, and the grant that it answers.
   *
   * @param length 0 for a refusal
   * @param lender the send whose array the slot was diverted to, if any
   */
  record Post(
      Link link, Slot slot, Grant grant, int length, boolean paced, @Nullable OfferedSend lender)
      implements Command {}

  /** Copies a send's lent chunks into their slots, so that its array is free. */
  record Recall(OfferedSend lender) implements Command {}

  record Closed(Link link, Consumer<List<SalvagedChunk>> reply) implements Command {}

  record Flush(Runnable reply) implements Command {}

  /** The copy actor has found no slot, and waits to hear of one. */
  enum Starved implements Command {
    INSTANCE
  }

  /** The chunks of one link, oldest first. */
  private static final class Chunks {
    final ArrayDeque<Post> unposted = new ArrayDeque<>();
    final ArrayDeque<Post> unacknowledged = new ArrayDeque<>();
    long acknowledged;
  }

  private final ActorRef<CopyActor.Command> copy;
  private final IdentityHashMap<Link, Chunks> links = new IdentityHashMap<>();
  private boolean copyIsStarved;
  private boolean recycledUntold;
  private long pacedBytesUntold;

  public PostActor(ActorRef<CopyActor.Command> copy, Consumer<Throwable> faults) {
    super(faults);
    this.copy = copy;
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Post chunk -> {
        links.computeIfAbsent(chunk.link(), _ -> new Chunks()).unposted.addLast(chunk);
        postWaiting(chunk.link());
      }
      case Acknowledged(Link link, long count) -> {
        for (Chunks chunks = links.get(link);
            chunks != null && chunks.acknowledged < count;
            chunks.acknowledged++) {
          recycle(chunks.unacknowledged.removeFirst());
        }
      }
      case Retry(Link link) -> postWaiting(link);
      case Recall(OfferedSend lender) -> links.values().forEach(chunks -> recall(chunks, lender));
      case Starved _ -> copyIsStarved = true;
      case Closed(Link link, Consumer<List<SalvagedChunk>> reply) -> reply.accept(salvage(link));
      case Flush(Runnable reply) -> reply.run();
    }
    if (pacedBytesUntold > 0 || (copyIsStarved && recycledUntold)) {
      copy.tell(new CopyActor.Recycled(pacedBytesUntold));
      copyIsStarved = false;
      recycledUntold = false;
      pacedBytesUntold = 0;
    }
  }

  private void postWaiting(Link link) {
    Chunks chunks = links.get(link);
    while (chunks != null && !chunks.unposted.isEmpty() && !link.isClosed()) {
      Post chunk = chunks.unposted.getFirst();
      if (!link.postChunk(chunk.slot(), chunk.grant().slot(), ChunkHeader.BYTES + chunk.length())) {
        return;
      }
      chunks.unposted.removeFirst();
      if (link.retainsChunks()) {
        chunks.unacknowledged.addLast(chunk);
      } else {
        recycle(chunk);
      }
    }
  }

  private void recall(Chunks chunks, OfferedSend lender) {
    Stream.concat(chunks.unacknowledged.stream(), chunks.unposted.stream())
        .filter(chunk -> lender.equals(chunk.lender()))
        .forEach(this::copyIfLent);
  }

  private void copyIfLent(Post chunk) {
    MemorySegment array = chunk.slot().diversion();
    if (array != null) {
      MemorySegment.copy(array, 0, chunk.slot().memory(), ChunkHeader.BYTES, chunk.length());
      repayIfLent(chunk);
    }
  }

  private void repayIfLent(Post chunk) {
    if (chunk.lender() != null && chunk.slot().diversion() != null) {
      chunk.slot().divert(null);
      copy.tell(new CopyActor.Repaid(chunk.lender(), chunk.grant()));
    }
  }

  private void recycle(Post chunk) {
    repayIfLent(chunk);
    chunk.link().recycle(chunk.slot());
    recycledUntold = true;
    pacedBytesUntold += chunk.paced() ? chunk.length() : 0;
  }

  private List<SalvagedChunk> salvage(Link link) {
    List<SalvagedChunk> salvaged = new ArrayList<>();
    Chunks chunks = Objects.requireNonNullElseGet(links.remove(link), Chunks::new);
    chunks.unacknowledged.addAll(chunks.unposted);
    long index = chunks.acknowledged;
    for (Post chunk : chunks.unacknowledged) {
      copyIfLent(chunk);
      if (chunk.length() > 0) {
        byte[] payload =
            chunk
                .slot()
                .memory()
                .asSlice(ChunkHeader.BYTES, chunk.length())
                .toArray(ValueLayout.JAVA_BYTE);
        salvaged.add(new SalvagedChunk(index, chunk.grant(), MemorySegment.ofArray(payload)));
      }
      index++;
      recycle(chunk);
    }
    return salvaged;
  }
}
