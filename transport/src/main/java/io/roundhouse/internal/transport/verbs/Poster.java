package io.roundhouse.internal.transport.verbs;

import static io.roundhouse.internal.transport.verbs.Constants.IBV_WR_RDMA_READ;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_WR_RDMA_WRITE;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_WR_RDMA_WRITE_WITH_IMM;

import io.roundhouse.internal.transport.os.Errno;
import java.util.function.Consumer;

/**
 * Posts a link's writes and reads. One that is longer than the largest message goes in pieces, each
 * in a send slot of its own, and only the last piece is heard of.
 */
final class Poster {
  /** Set in the id of a read's last piece. */
  private static final long ENDS_READ = 1L << 62;

  private final QueuePair queuePair;
  private final SendSlots queue;
  private final WorkRequest request;
  private final Consumer<String> onFailure;
  private int pieceBytes;
  private boolean running;
  private int reservedSlots;
  private boolean refused;

  Poster(QueuePair queuePair, int depth, WorkRequest request, Consumer<String> onFailure) {
    this.queuePair = queuePair;
    this.queue = new SendSlots(depth);
    this.request = request;
    this.onFailure = onFailure;
  }

  void start(int maxMessageBytes) {
    pieceBytes = maxMessageBytes;
    running = true;
  }

  /** From now on there is no room, and posts are dropped. */
  void stop() {
    running = false;
  }

  boolean hasRoom(int length) {
    return running && pieces(length) <= queue.free() - reservedSlots;
  }

  /** As {@link #hasRoom}, but a refusal is kept for {@link #takeRefusal}. */
  boolean askForRoom(int length) {
    boolean room = hasRoom(length);
    refused |= !room;
    return room;
  }

  /** Whether anyone was refused room since the last call. */
  boolean takeRefusal() {
    boolean was = refused;
    refused = false;
    return was;
  }

  /** Keeps room that was just found from all others, and returns how many slots that is. */
  int reserve(int length) {
    int slots = pieces(length);
    reservedSlots += slots;
    return slots;
  }

  void unreserve(int slots) {
    reservedSlots -= slots;
  }

  private int pieces(int length) {
    return length <= pieceBytes ? 1 : Math.ceilDiv(length, pieceBytes);
  }

  void write(long local, int localKey, long remote, int remoteKey, int length, int immediate) {
    int last = postAllButLast(IBV_WR_RDMA_WRITE, local, localKey, remote, remoteKey, length);
    if (running) {
      int inline = last <= queuePair.inlineBytes() ? Constants.IBV_SEND_INLINE : 0;
      request.immediate(immediate);
      post(IBV_WR_RDMA_WRITE_WITH_IMM, inline | takeSlot(), 0);
    }
  }

  void read(long local, int localKey, long remote, int remoteKey, int length) {
    postAllButLast(IBV_WR_RDMA_READ, local, localKey, remote, remoteKey, length);
    if (running) {
      queue.takeSignalled();
      post(IBV_WR_RDMA_READ, Constants.IBV_SEND_SIGNALED, ENDS_READ);
    }
  }

  /** Leaves the last piece in the request, and returns its length. */
  private int postAllButLast(
      int opcode, long local, int localKey, long remote, int remoteKey, int length) {
    int done = 0;
    for (; running && length - done > pieceBytes; done += pieceBytes) {
      request.local(local + done, localKey, pieceBytes);
      request.remote(remote + done, remoteKey);
      post(opcode, takeSlot(), 0);
    }
    request.local(local + done, localKey, length - done);
    request.remote(remote + done, remoteKey);
    return length - done;
  }

  /** Returns the flag that the slot's request needs. */
  private int takeSlot() {
    return queue.take() ? Constants.IBV_SEND_SIGNALED : 0;
  }

  private void post(int opcode, int flags, long mark) {
    int errno = request.post(queuePair, queue.lastId() | mark, opcode, flags);
    if (errno != 0) {
      stop();
      onFailure.accept("ibv_post_send failed: " + Errno.describe(errno));
    }
  }

  /** Frees the slots up to a completed request, and returns whether it ended a read. */
  boolean complete(long id) {
    queue.complete(id & ~ENDS_READ);
    return (id & ENDS_READ) != 0;
  }
}
