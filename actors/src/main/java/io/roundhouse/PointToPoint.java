package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Sink;
import java.util.Objects;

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

  Request<Void> send(Buffer data, int destination, int tag) {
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
    sent.recordIfWanted(group, send);
    job.send(send);
    return sent;
  }

  Request<Status> receive(Buffer into, int source, int tag) {
    Buffers.requireWritable(Objects.requireNonNull(into, "into"));
    Promise<Status> received = new Promise<>(job.loop());
    if (expectsMessage(source, tag, received)) {
      Inbound receive = new Inbound(group, source, tag, new Sink(into.extent()), null, received);
      received.onCancel(() -> job.cancel(receive));
      received.recordIfWanted(group, receive);
      job.receive(receive);
    }
    return received;
  }

  Request<Status> probe(int source, int tag) {
    Promise<Status> found = new Promise<>(job.loop());
    if (expectsMessage(source, tag, found)) {
      Probe probe = new Probe(group, source, tag, found);
      found.onCancel(() -> job.cancel(probe));
      found.recordIfWanted(group, probe);
      job.probe(probe);
    }
    return found;
  }

  /** Checks the arguments, and answers at once for {@link Communicator#NO_RANK}. */
  private boolean expectsMessage(int source, int tag, Promise<Status> promise) {
    members.requireOpen();
    if (tag != Communicator.ANY_TAG) {
      requireTag(tag);
    }
    if (source == Communicator.NO_RANK) {
      promise.succeed(FROM_NOBODY);
      return false;
    }
    if (source != Communicator.ANY_SOURCE) {
      members.requireRank("source", source);
    }
    return true;
  }

  private static void requireTag(int tag) {
    if (tag < 0) {
      throw new IllegalArgumentException("A tag is 0 or more, not " + tag);
    }
  }
}
