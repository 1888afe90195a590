package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.os.Descriptors;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.agrona.collections.ArrayUtil;

/**
 * A port's completion queues and their one channel. A further queue is made when the others have
 * all the links that they can hold. Completions are read by index after a poll.
 */
final class Completions {
  private static final int BATCH = 32;

  private static final class Queue {
    final long address;
    int links;

    Queue(long address) {
      this.address = address;
    }
  }

  private final DataPath dataPath;
  private final long context;
  private final int depth;
  private final int linksOfAQueue;
  private final long vector;
  private final long channel;
  private final int descriptor;
  private final NativeObjects queueObjects = new NativeObjects();

  /** The thread that reads the device's events looks at them too. */
  private volatile Queue[] queues = {};

  private int lastPolled;
  private final MemorySegment completions;
  private final MemorySegment eventOutputs;

  Completions(Domain domain, int depth, int linksOfAQueue, int vectorHint, NativeObjects owner) {
    context = domain.context().address();
    this.depth = depth;
    this.linksOfAQueue = linksOfAQueue;
    dataPath = domain.dataPath();
    channel =
        owner.own(Verbs.IBV_CREATE_COMP_CHANNEL.create(context), Verbs.IBV_DESTROY_COMP_CHANNEL);
    descriptor = (int) Structs.CHANNEL_FD.getAt(channel);
    Descriptors.setNonBlocking(descriptor);
    vector = vectorHint % Math.max(1, Structs.CONTEXT_VECTORS.getAt(context));
    owner.onClose(queueObjects::close);
    completions = Structs.WC.allocate(domain.arena(), BATCH);
    eventOutputs = domain.arena().allocate(2 * Long.BYTES, Long.BYTES);
    addQueue();
  }

  /** Returns a queue that has room for a link's completions, until that link closes. */
  long queueForLink(NativeObjects link) {
    Queue queue =
        Arrays.stream(queues)
            .filter(it -> it.links < linksOfAQueue)
            .findFirst()
            .orElseGet(this::addQueue);
    queue.links++;
    link.onClose(() -> queue.links--);
    return queue.address;
  }

  private Queue addQueue() {
    Queue queue =
        new Queue(
            queueObjects.own(
                Verbs.IBV_CREATE_CQ.create(context, depth, 0, channel, vector),
                Verbs.IBV_DESTROY_CQ));
    queues = ArrayUtil.add(queues, queue);
    return queue;
  }

  boolean includes(long address) {
    return Arrays.stream(queues).anyMatch(queue -> queue.address == address);
  }

  int descriptor() {
    return descriptor;
  }

  /** Fetches a batch from the next queue that has any, and returns its size. */
  int poll() {
    Queue[] all = queues;
    int count = 0;
    for (int tried = 0; count == 0 && tried < all.length; tried++) {
      lastPolled = lastPolled + 1 < all.length ? lastPolled + 1 : 0;
      count = dataPath.poll(all[lastPolled].address, BATCH, completions.address());
    }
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
    for (Queue queue : queues) {
      int errno = dataPath.requestNotification(queue.address);
      if (errno != 0) {
        throw new VerbsException("ibv_req_notify_cq", errno);
      }
    }
  }

  /** Reads and acknowledges events at once: one left unacknowledged would block the close. */
  void clearEvents() {
    long outputs = eventOutputs.address();
    while (Verbs.IBV_GET_CQ_EVENT.callForInt(channel, outputs, outputs + Long.BYTES) == 0) {
      Verbs.IBV_ACK_CQ_EVENTS.call(eventOutputs.get(ValueLayout.JAVA_LONG, 0), 1);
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
