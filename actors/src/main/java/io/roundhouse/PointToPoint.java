package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Sink;
import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks a communicator's sends, receives and probes, and hands them to the engine. */
final class PointToPoint {
  private static final Status FROM_NOBODY =
      new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);

  private final Members members;
  private final Group group;
  private final Job job;

  PointToPoint(Members members) {
    this.members = members;
    group = members.group();
    job = members.job();
  }

  Request<Void> send(Buffer data, int destination, int tag, boolean synchronous) {
    members.requireOpen();
    requireTag(tag);
    Extent source = Objects.requireNonNull(data, "data").extent();
    Promise<Void> sent = new Promise<>(job.loop());
    if (destination == Communicator.NO_RANK) {
      sent.succeed(null);
      return sent;
    }
    members.requireRank("destination", destination);
    Outbound send =
        new Outbound(group, destination, tag, source, null, Round.Delivery.MESSAGES, sent);
    if (synchronous) {
      send.makeSynchronous();
    }
    if (data.untyped) {
      send.makeUntyped();
    }
    sent.recordIfWanted(group, send);
    job.send(send);
    return sent;
  }

  Request<Status> receive(Buffer into, int source, int tag) {
    Buffers.requireWritable(Objects.requireNonNull(into, "into"));
    Promise<Status> received = new Promise<>(job.loop());
    if (expectsMessage(source, tag, received)) {
      Inbound receive = new Inbound(group, source, tag, new Sink(into.extent()), null, received);
      if (into.untyped) {
        receive.makeUntyped();
      }
      start(receive, received);
    }
    return received;
  }

  Promise<Message> receive(int source, int tag) {
    Promise<Message> received = new Promise<>(job.loop());
    if (!expectsMessage(source, tag)) {
      received.succeed(new Message(FROM_NOBODY, Buffer.empty()));
      return received;
    }
    Inbound[] receive = new Inbound[1];
    Outcome<Status> outcome =
        new Yielding<>(
            received,
            status -> {
              Extent data = receive[0].sink().target;
              return new Message(
                  Objects.requireNonNull(status), new Buffer(data.span(), data.type()));
            });
    receive[0] = new Inbound(group, source, tag, job.mostAllocated(), outcome);
    start(receive[0], received);
    return received;
  }

  private void start(Inbound receive, Promise<?> received) {
    received.onCancel(fault -> job.cancel(receive, fault));
    received.recordIfWanted(group, receive);
    job.receive(receive);
  }

  Optional<Preview> tryPreview(int source, int tag) {
    if (!expectsMessage(source, tag)) {
      return Optional.of(new Preview(FROM_NOBODY, ElementType.BYTE));
    }
    if (job.loop().isOwner()) {
      throw new IllegalStateException(
          "tryProbe() and tryPreview() ask the event loop, so a callback on that loop cannot call them: use probe()");
    }
    Promise<Optional<Status>> found = new Promise<>(job.loop());
    Outcome<Status> outcome =
        new Outcome<>() {
          @Override
          public void succeed(@Nullable Status status) {
            found.succeed(Optional.ofNullable(status));
          }

          @Override
          public void fail(Fault fault, Object probe) {
            if (fault.kind() == Fault.Kind.CANCELLED) {
              succeed(null);
            } else {
              found.fail(fault, probe);
            }
          }
        };
    Probe probe = new Probe(group, source, tag, outcome);
    job.submit(new MessagingActor.Glance(probe));
    return found.join().map(status -> new Preview(status, probe.type()));
  }

  Request<Status> probe(int source, int tag) {
    Promise<Status> found = new Promise<>(job.loop());
    if (expectsMessage(source, tag, found)) {
      look(new Probe(group, source, tag, found), found);
    }
    return found;
  }

  Request<Preview> preview(int source, int tag) {
    Promise<Preview> found = new Promise<>(job.loop());
    if (!expectsMessage(source, tag)) {
      found.succeed(new Preview(FROM_NOBODY, ElementType.BYTE));
      return found;
    }
    Probe[] probe = new Probe[1];
    Outcome<Status> outcome =
        new Yielding<>(
            found, status -> new Preview(Objects.requireNonNull(status), probe[0].type()));
    probe[0] = new Probe(group, source, tag, outcome);
    look(probe[0], found);
    return found;
  }

  private void look(Probe probe, Promise<?> found) {
    found.onCancel(fault -> job.cancel(probe, fault));
    found.recordIfWanted(group, probe);
    job.submit(new MessagingActor.Look(probe));
  }

  /** Checks the arguments, and answers at once for {@link Communicator#NO_RANK}. */
  private boolean expectsMessage(int source, int tag, Promise<Status> promise) {
    boolean expects = expectsMessage(source, tag);
    if (!expects) {
      promise.succeed(FROM_NOBODY);
    }
    return expects;
  }

  private boolean expectsMessage(int source, int tag) {
    members.requireOpen();
    if (tag != Communicator.ANY_TAG) {
      requireTag(tag);
    }
    if (source == Communicator.NO_RANK) {
      return false;
    }
    if (source != Communicator.ANY_SOURCE) {
      members.requireRank("source", source);
    }
    return true;
  }

  private static void requireTag(int tag) {
    if (tag < 0) {
      throw new IllegalArgumentException("A tag must be 0 or more, not " + tag);
    }
  }
}
