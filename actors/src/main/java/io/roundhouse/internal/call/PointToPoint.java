package io.roundhouse.internal.call;

import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Preview;
import io.roundhouse.Request;
import io.roundhouse.Status;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.operation.AllocatingReceive;
import io.roundhouse.internal.operation.Probe;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.request.Derived;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.transport.CompiledAlone;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a communicator's sends, receives and probes, and hands them to the engine. */
public record PointToPoint(Members members) {
  private static final Status FROM_NOBODY = new Status(Communicator.NO_RANK, Entry.ANY, 0);
  private static final Preview NOTHING = new Preview(FROM_NOBODY, ElementType.BYTE);

  @CompiledAlone
  public Request<Void> send(
      Span data, int destination, int tag, boolean untyped, boolean synchronous) {
    Job job = members.job;
    members.requireOpen();
    requireTag(tag);
    if (destination == Communicator.NO_RANK) {
      return job.requests.done;
    }
    members.requireRank("destination", destination);
    if (!synchronous && !Recorded.operations() && job.loop.enter()) {
      boolean sent = false;
      try {
        sent =
            job.sender.trySend(
                members.context, destination, tag, data, 0, data.bytes(), untyped, null);
      } catch (RuntimeException | Error e) {
        job.loop.fail(e);
      }
      job.loop.leave();
      if (sent) {
        return job.requests.done;
      }
    }
    return start(
        new Send(members.context, destination, tag, data, untyped, synchronous), data.bytes());
  }

  @CompiledAlone
  public Request<Status> receive(Span into, int source, int tag, boolean untyped) {
    Buffers.requireWritable(into);
    return expectsMessage(source, tag)
        ? start(new Receive<>(members.context, source, tag, into, untyped), into.bytes())
        : ended(FROM_NOBODY);
  }

  /** Into an array that is made for the message. */
  public <T> Promise<T> receive(int source, int tag, BiFunction<Status, Span, T> result) {
    return expectsMessage(source, tag)
        ? start(
            new AllocatingReceive<>(
                members.context, source, tag, members.job.mostAllocated(), result),
            0)
        : ended(result.apply(FROM_NOBODY, Contiguous.EMPTY));
  }

  public <T> Request<T> probe(int source, int tag, Function<Preview, T> result) {
    return expectsMessage(source, tag)
        ? start(new Probe<>(members.context, source, tag, false, result), 0)
        : ended(result.apply(NOTHING));
  }

  public Optional<Preview> tryPreview(int source, int tag) {
    if (!expectsMessage(source, tag)) {
      return Optional.of(NOTHING);
    }
    if (members.job.loop.isOwner()) {
      throw new IllegalStateException(
          "tryProbe() and tryPreview() ask the event loop, so a callback on that loop cannot call them: use probe()");
    }
    Probe<Preview> probe = new Probe<>(members.context, source, tag, true, found -> found);
    members.job.loop.submit(members.job.transfers, probe, 0);
    return Optional.ofNullable(probe.join());
  }

  private <T extends @Nullable Object> Promise<T> start(Transfer<T> transfer, long bytes) {
    if (Recorded.operations()) {
      Recording.start(transfer);
    }
    members.job.loop.submit(members.job.transfers, transfer, bytes);
    return transfer;
  }

  private <T> Promise<T> ended(T result) {
    Promise<T> request = new Derived<>(members.job.requests);
    request.succeed(result);
    return request;
  }

  /** Checks the arguments, and returns false for {@link Communicator#NO_RANK}. */
  private boolean expectsMessage(int source, int tag) {
    members.requireOpen();
    if (tag != Entry.ANY) {
      requireTag(tag);
    }
    if (source != Entry.ANY && source != Communicator.NO_RANK) {
      members.requireRank("source", source);
    }
    return source != Communicator.NO_RANK;
  }

  private static void requireTag(int tag) {
    if (tag < 0) {
      throw new IllegalArgumentException("A tag must be 0 or more, not " + tag);
    }
  }
}
