package io.roundhouse.internal.pipeline;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/**
 * The superpipeline's first stage: fills staging slots from users' memory, and drains arrived ones
 * into it. It lets the post actor take each chunk before it copies the next, so that the wire works
 * meanwhile.
 *
 * <p>Where a link reaches arrays, a large chunk is <em>lent</em> to it and not copied. It counts as
 * sent once the peer has acknowledged it. A send must not wait long for that, so a loan that is
 * slow to come back is recalled, which copies it after all.
 */
public final class CopyActor extends LoopActor<CopyActor.Command> {
  /** The copy actor's protocol. */
  public sealed interface Command {}

  /**
   * Lets the peer's grants read a send's buffer.
   *
   * @param paced whether its chunks wait for room in the port's window
   * @param striped whether other rails may stage chunks of it too
   * @param patient whether it may wait for its loans until they are acknowledged
   */
  public record Offer(
      int peer, long message, Span source, boolean paced, boolean striped, boolean patient)
      implements Command {}

  /** An offer's data has been copied to this place, and is to be read there. */
  public record Moved(int peer, long message, Span source) implements Command {}

  /** Ends an offer. Later grants are refused. */
  public record Withdraw(int peer, long message) implements Command {}

  /** The peer asks for chunks. */
  public record Granted(Link link, List<Grant> grants) implements Command {}

  /** Answers a grant: with the salvaged chunk, else from the offer, else with a refusal. */
  public record Fill(Link link, Grant grant, @Nullable SalvagedChunk salvaged) implements Command {}

  /** A chunk lies in a receive slot. If its receive is detached, it goes nowhere. */
  public record Drain(Pull pull, Slot slot, boolean detached) implements Command {}

  /** Copies a chunk straight out of its sender's memory. */
  public record Fetch(Pull pull, RemoteReads.Mapped memory, boolean detached) implements Command {}

  /** Empties both stages of a closed link, and then replies with what it may have lost. */
  public record Closed(Link link, Consumer<List<SalvagedChunk>> reply) implements Command {}

  /** Replies once both stages have handled all that came before. */
  public record Flush(Runnable reply) implements Command {}

  /** The post actor has freed slots. */
  record Recycled(long pacedBytes) implements Command {}

  /** A lent chunk's array is read no more. */
  record Repaid(OfferedSend lender, Grant grant) implements Command {}

  record Overdue(OfferedSend lender) implements Command {}

  enum Continue implements Command {
    INSTANCE
  }

  /**
   * What a copy actor works with.
   *
   * @param onDrained gives a receive slot back to its rail
   * @param postponed see {@link EventLoop#postpone}
   */
  public record Wiring(
      int rail,
      PortWindow portWindow,
      ActorRef<PostActor.Command> post,
      ActorRef<ChunkReport> reports,
      Consumer<Slot> onDrained,
      ObjLongConsumer<Runnable> postponed,
      NanoClock clock) {}

  /** How long a send waits for its loans: several times what it takes to copy them. */
  private static final long PATIENCE_NANOS_PER_BYTE = 1;

  private final ActorRef<Command> self;
  private final Wiring wiring;
  private final Int2ObjectHashMap<Long2ObjectHashMap<OfferedSend>> offers =
      new Int2ObjectHashMap<>();
  private final ArrayDeque<Fill> waiting = new ArrayDeque<>();

  /** Many receivers may give this rank a turn at once, which its own port could not queue. */
  private final ArrayDeque<Fill> paced = new ArrayDeque<>();

  private boolean continuing;
  private boolean starved;

  public CopyActor(ActorRef<Command> self, Wiring wiring, Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.wiring = wiring;
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Granted(Link link, List<Grant> grants) -> onGranted(link, grants);
      case Drain(Pull pull, Slot slot, boolean detached) -> drain(pull, slot, detached);
      case Continue _ -> continuing = false;
      case Recycled(long bytes) -> {
        if (bytes > 0) {
          wiring.portWindow.onEnded(bytes);
        }
        starved = false;
      }
      case Offer offer ->
          offersTo(offer.peer())
              .put(offer.message(), new OfferedSend(offer, wiring.clock.nanoTime()));
      case Withdraw(int peer, long message) -> withdraw(peer, message);
      case Fill fill -> queue(fill);
      case Repaid(OfferedSend lender, Grant grant) -> onRepaid(lender, grant);
      case Overdue(OfferedSend lender) -> recallLoans(lender);
      case Moved(int peer, long message, Span source) -> {
        OfferedSend send = offersTo(peer).get(message);
        if (send != null) {
          send.source = source;
          recallLoans(send);
        }
      }
      case Fetch(Pull pull, RemoteReads.Mapped memory, boolean detached) ->
          fetch(pull, memory, detached);
      case Closed closed -> {
        waiting.removeIf(this::handBackIfClosed);
        paced.removeIf(this::handBackIfClosed);
        wiring.post.tell(new PostActor.Closed(closed.link(), closed.reply()));
      }
      case Flush(Runnable reply) -> wiring.post.tell(new PostActor.Flush(reply));
    }
    if (!continuing && !starved) {
      stageNext();
    }
  }

  private void onGranted(Link link, List<Grant> grants) {
    for (int i = 0; i < grants.size(); i++) {
      Grant grant = grants.get(i);
      if (grant.repeated()) {
        wiring.reports.tell(new ChunkReport.Regranted(link.peer(), link, wiring.rail, grant));
      } else {
        queue(new Fill(link, grant, null));
      }
    }
  }

  private void queue(Fill fill) {
    if (!handBackIfClosed(fill)) {
      OfferedSend send = fill.link().retainsChunks() ? sendOf(fill) : null;
      boolean isPaced = send != null && send.offer.paced();
      (isPaced ? paced : waiting).addLast(fill);
    }
  }

  private void withdraw(int peer, long message) {
    OfferedSend send = offersTo(peer).remove(message);
    if (send == null) {
      wiring.reports.tell(new ChunkReport.Withdrawn(peer, message));
    } else {
      send.withdrawn = true;
      recallLoans(send);
      letGoIfRepaid(send);
    }
  }

  private void letGoIfRepaid(OfferedSend withdrawn) {
    if (withdrawn.onLoan == 0) {
      wiring.reports.tell(withdrawn.report(wiring.rail, null, 0));
      wiring.reports.tell(
          new ChunkReport.Withdrawn(withdrawn.offer.peer(), withdrawn.offer.message()));
    }
  }

  private void recallLoans(OfferedSend send) {
    if (send.onLoan > 0) {
      wiring.post.tell(new PostActor.Recall(send));
    }
  }

  private void onRepaid(OfferedSend send, Grant grant) {
    send.onRepaid(grant);
    if (send.withdrawn) {
      letGoIfRepaid(send);
    } else {
      reportIfDue(send, null);
    }
  }

  private void reportIfDue(OfferedSend send, @Nullable Fault fault) {
    long now = wiring.clock.nanoTime();
    if (fault != null || send.isReportDue(now)) {
      wiring.reports.tell(send.report(wiring.rail, fault, now));
    }
  }

  private Long2ObjectHashMap<OfferedSend> offersTo(int peer) {
    return offers.computeIfAbsent(peer, (int _) -> new Long2ObjectHashMap<>());
  }

  /** Null if the chunk is salvaged, or has to be refused. */
  private @Nullable OfferedSend sendOf(Fill fill) {
    return fill.salvaged() != null
        ? null
        : offersTo(fill.link().peer()).get(fill.grant().message());
  }

  private boolean isPacedNext() {
    return !paced.isEmpty() && wiring.portWindow.hasRoom();
  }

  private void stageNext() {
    boolean isPaced = isPacedNext();
    ArrayDeque<Fill> queue = isPaced ? paced : waiting;
    Fill fill = queue.peekFirst();
    if (fill == null) {
      return;
    }
    if (!handBackIfClosed(fill)) {
      Slot slot = fill.link().claimChunk(fill.grant().slot());
      if (slot == null) {
        starved = true;
        wiring.post.tell(PostActor.Starved.INSTANCE);
        return;
      }
      stage(fill, slot, isPaced);
    }
    queue.removeFirst();
    if (!waiting.isEmpty() || isPacedNext()) {
      continuing = true;
      if (fill.link().reachesArrays()) {
        // The peer's own message may be waiting for a grant, and a socket's chunks take long.
        wiring.postponed.accept(() -> self.tell(Continue.INSTANCE), 0);
      } else {
        self.tell(Continue.INSTANCE);
      }
    }
  }

  private boolean handBackIfClosed(Fill fill) {
    boolean closed = fill.link().isClosed();
    if (closed && fill.salvaged() != null) {
      wiring.reports.tell(new ChunkReport.Unfilled(fill.link().peer(), fill.salvaged()));
    }
    return closed;
  }

  private void stage(Fill fill, Slot slot, boolean isPaced) {
    Grant grant = fill.grant();
    OfferedSend send = sendOf(fill);
    OfferedSend lender =
        send != null && fill.link().reachesArrays() && send.lend(grant, slot) ? send : null;
    Fault fault = send == null || lender != null ? null : send.read(grant, slot.memory());
    int length = send == null || fault != null ? 0 : grant.length();
    if (fill.salvaged() != null) {
      length = grant.length();
      MemorySegment.copy(fill.salvaged().payload(), 0, slot.memory(), ChunkHeader.BYTES, length);
    }
    ChunkHeader.write(slot.memory(), grant, length);
    if (isPaced) {
      wiring.portWindow.onStarted(length, fill.link().roundTripNanos());
    }
    wiring.post.tell(new PostActor.Post(fill.link(), slot, grant, length, isPaced, lender));
    if (send != null) {
      if (lender == null) {
        reportIfDue(send, fault);
      }
      if (!send.offer.patient() && send.mayAwaitOnlyLoans()) {
        wiring.postponed.accept(
            () -> self.tell(new Overdue(send)), send.onLoan * PATIENCE_NANOS_PER_BYTE);
      }
    }
  }

  private void drain(Pull pull, Slot slot, boolean detached) {
    Fault fault;
    if (pull.read() != null) {
      fault = detached ? null : store(pull, slot.memory(), 0);
    } else if (ChunkHeader.isRefusal(slot.memory(), pull.message(), pull.offset())) {
      fault = ChunkReport.Drained.REFUSED;
    } else {
      fault =
          detached || slot.diversion() != null
              ? null
              : store(pull, slot.memory(), ChunkHeader.BYTES);
    }
    wiring.onDrained.accept(slot);
    wiring.reports.tell(new ChunkReport.Drained(pull, fault));
  }

  private void fetch(Pull pull, RemoteReads.Mapped memory, boolean detached) {
    if (pull.link().isClosed()) {
      wiring.reports.tell(new ChunkReport.Unpulled(pull, false));
      return;
    }
    Fault fault;
    try {
      long address = Objects.requireNonNull(pull.read()).address();
      fault = detached ? null : store(pull, memory.view(address, pull.length()), 0);
    } catch (TransportException e) {
      fault = Fault.causedBy("the sender's buffer could not be mapped", e);
    }
    if (!memory.isIntact()) {
      fault =
          Fault.rankFailed(pull.link().peer(), "abandoned the send while its data was being read");
    }
    wiring.reports.tell(new ChunkReport.Drained(pull, fault));
  }

  private static @Nullable Fault store(Pull pull, MemorySegment source, long from) {
    return pull.receive().store(pull.offset(), source, from, pull.length());
  }
}
