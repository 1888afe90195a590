package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.matching.Inbound;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Outbound;
import io.roundhouse.internal.matching.Probe;
import io.roundhouse.internal.memory.Window;
import io.roundhouse.internal.observe.Recorded;

/** Checks a communicator's sends, receives and probes, and hands them to the matching actor. */
final class PointToPoint {
  private static final Status FROM_NOBODY =
      new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);

  private final Membership members;
  private final Job job;

  PointToPoint(Membership members) {
    this.members = members;
    this.job = members.job();
  }

  Request<Void> send(Buffer data, int destination, int tag) {
    members.requireOpen();
    requireTag(tag);
    Window source = data.window();
    Promise<Void> sent = new Promise<>(job.loop());
    if (destination == Communicator.NO_RANK) {
      sent.succeed(null);
      return sent;
    }
    members.requireRank("destination", destination);
    Outbound send = new Outbound(members.group(), destination, tag, source, null, sent);
    submit(new MatchingActor.Send(send), send, sent);
    return sent;
  }

  Request<Status> receive(Buffer into, int source, int tag) {
    Buffers.requireWritable(into);
    Promise<Status> received = new Promise<>(job.loop());
    if (expectsMessage(source, tag, received)) {
      Inbound receive = new Inbound(members.group(), source, tag, into.window(), null, received);
      received.onCancel(() -> job.tell(new MatchingActor.Cancel(receive)));
      submit(new MatchingActor.Receive(receive), receive, received);
    }
    return received;
  }

  Request<Status> probe(int source, int tag) {
    Promise<Status> found = new Promise<>(job.loop());
    if (expectsMessage(source, tag, found)) {
      Probe probe = new Probe(members.group(), source, tag, found);
      found.onCancel(() -> job.tell(new MatchingActor.Cancel(probe)));
      submit(new MatchingActor.Look(probe), probe, found);
    }
    return found;
  }

  private void submit(MatchingActor.Command command, Object transfer, Promise<?> promise) {
    if (Recorded.operations()) {
      promise.record(members.group(), transfer.toString());
    }
    job.submit(command, promise);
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
