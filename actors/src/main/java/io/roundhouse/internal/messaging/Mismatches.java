package io.roundhouse.internal.messaging;

import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.traffic.Stored;
import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares this rank's collective calls with what its peers show of theirs: a message that has to
 * be stored, or an inquiry. The watchdog makes the inquiries.
 */
final class Mismatches {
  private final Receiver receiver;
  private final Revocations revocations;
  private final Long2ObjectHashMap<CallHistory> open = new Long2ObjectHashMap<>();

  /** Saves a lookup while one communicator is in use. */
  private @Nullable CallHistory latest;

  Mismatches(Receiver receiver, Revocations revocations) {
    this.receiver = receiver;
    this.revocations = revocations;
  }

  void open(Group group) {
    open.put(group.context(), new CallHistory(group));
  }

  void forget(long context) {
    open.remove(context);
    latest = null;
  }

  boolean hasEntered(long context, long sequence) {
    CallHistory history = open.get(context);
    return history != null && history.find(sequence) != null;
  }

  /** Returns false if the communicator has been closed. */
  boolean onRound(Group group, long sequence, Call call) {
    if (latest == null || latest.group.context() != group.context()) {
      latest = open.get(group.context());
    }
    if (latest == null) {
      return false;
    }
    latest.add(sequence, call);
    Stored first = receiver.storedCollective(group.context(), sequence);
    if (first != null && first.envelope.signature() != null) {
      compare(group, sequence, call, first.member, first.envelope.signature());
    }
    return true;
  }

  void onUnexpected(Envelope envelope) {
    if (envelope.signature() != null) {
      onPeerCalled(envelope.context(), envelope.tag(), envelope.source(), envelope.signature());
    }
  }

  /** Returns false if this rank's own call is not known. */
  boolean onPeerCalled(long context, long sequence, int source, Signature theirs) {
    CallHistory history = open.get(context);
    Call call = history == null ? null : history.find(sequence);
    if (history != null && call != null) {
      compare(history.group, sequence, call, source, theirs);
    }
    return call != null;
  }

  private void compare(Group group, long sequence, Call mine, int source, Signature theirs) {
    Fault fault = mine.mismatchWith(source, theirs);
    if (fault != null) {
      revocations.announce(group, sequence, fault);
    }
  }
}
