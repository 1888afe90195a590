package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.os.Descriptors;
import java.lang.foreign.MemorySegment;

/** A port's completion queue and its channel. Completions are read by index after a poll. */
final class CompletionQueue {
  private static final int BATCH = 32;

  private final DataPath dataPath;
  private final long channel;
  private final int descriptor;
  private final long address;
  private final MemorySegment completions;
  private final long eventOutputs;

  CompletionQueue(Domain domain, int depth, int vectorHint, NativeObjects owner) {
    long context = domain.context().address();
    dataPath = domain.dataPath();
    channel =
        owner.own(Verbs.IBV_CREATE_COMP_CHANNEL.create(context), Verbs.IBV_DESTROY_COMP_CHANNEL);
    descriptor = (int) Structs.CHANNEL_FD.getAt(channel);
    Descriptors.setNonBlocking(descriptor);
    long vector = vectorHint % Math.max(1, Structs.CONTEXT_VECTORS.getAt(context));
    address =
        owner.own(
            Verbs.IBV_CREATE_CQ.create(context, depth, 0, channel, vector), Verbs.IBV_DESTROY_CQ);
    completions = Structs.WC.allocate(domain.arena(), BATCH);
    eventOutputs = domain.arena().allocate(2 * Long.BYTES, Long.BYTES).address();
  }

  long address() {
    return address;
  }

  int descriptor() {
    return descriptor;
  }

  /** Fetches the next batch and returns its size. */
  int poll() {
    int count = dataPath.poll(address, BATCH, completions.address());
    if (count < 0) {
      throw new VerbsException("ibv_poll_cq", Constants.EIO);
    }
    return count;
  }

  long id(int index) {
    return read(Structs.WC_ID, index);
  }

  int status(int index) {
    return (int) read(Structs.WC_STATUS, index);
  }

  int vendorError(int index) {
    return (int) read(Structs.WC_VENDOR_ERROR, index);
  }

  int queuePair(int index) {
    return (int) read(Structs.WC_QP_NUMBER, index);
  }

  int immediate(int index) {
    return Immediate.networkOrder((int) read(Structs.WC_IMMEDIATE, index));
  }

  private long read(Field field, int index) {
    return field.get(completions, index * Structs.WC.size());
  }

  void arm() {
    // A request cannot be withdrawn, so its event may have come after the last disarm.
    clearEvents();
    int errno = dataPath.requestNotification(address);
    if (errno != 0) {
      throw new VerbsException("ibv_req_notify_cq", errno);
    }
  }

  /** Reads and acknowledges events at once: one left unacknowledged would block the close. */
  void clearEvents() {
    while (Verbs.IBV_GET_CQ_EVENT.callForInt(channel, eventOutputs, eventOutputs + Long.BYTES)
        == 0) {
      Verbs.IBV_ACK_CQ_EVENTS.call(address, 1);
    }
  }

  /** Why a completion ends its link. One that succeeded does so only if it is a probe's. */
  static String describeFailure(int status, int vendorError) {
    String meaning =
        switch (status) {
          case Constants.IBV_WC_RETRY_EXC_ERR -> "the peer does not answer";
          case Constants.IBV_WC_SUCCESS, Constants.IBV_WC_WR_FLUSH_ERR -> "the queue pair broke";
          default -> "a transfer failed";
        };
    return "%s: %s (status %d, vendor error 0x%x)"
        .formatted(meaning, Verbs.IBV_WC_STATUS_STR.callForString(status), status, vendorError);
  }
}
