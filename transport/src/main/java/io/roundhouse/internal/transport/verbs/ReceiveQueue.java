package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/**
 * The receives of a port, or of one link where the adapter cannot share them. Each only catches an
 * immediate. When they run out, senders' adapters wait and retry.
 */
final class ReceiveQueue {
  /** The id of every receive. Sends count from 1. */
  static final long REQUEST_ID = -1;

  static final int BATCH = 32;

  /** A chain of requests that can be posted again and again. */
  record Batch(DataPath dataPath, long chain, long rejected) {
    /** Nothing is ever written to the target, but some adapters want each request to have one. */
    static Batch of(Domain domain, Domain.Region target) {
      MemorySegment entry = Structs.SGE.allocate(domain.arena());
      Structs.SGE_ADDRESS.set(entry, target.memory().address());
      Structs.SGE_LENGTH.set(entry, Long.BYTES);
      Structs.SGE_LKEY.set(entry, target.localKey());
      MemorySegment requests = Structs.RECEIVE.allocate(domain.arena(), BATCH);
      long next = 0;
      for (int index = BATCH - 1; index >= 0; index--) {
        MemorySegment request = requests.asSlice(index * Structs.RECEIVE.size());
        Structs.RECEIVE_ID.set(request, REQUEST_ID);
        Structs.RECEIVE_NEXT.set(request, next);
        Structs.RECEIVE_SGES.set(request, entry.address());
        Structs.RECEIVE_SGE_COUNT.set(request, 1);
        next = request.address();
      }
      return new Batch(
          domain.dataPath(), next, domain.arena().allocate(Long.BYTES, Long.BYTES).address());
    }
  }

  private final Batch batch;
  private final boolean shared;
  private final long address;
  private int missing;

  private ReceiveQueue(Batch batch, boolean shared, long address, int depth) {
    this.batch = batch;
    this.shared = shared;
    this.address = address;
    missing = depth;
    refill();
  }

  static ReceiveQueue shared(Domain domain, Batch batch, int depth, NativeObjects owner) {
    MemorySegment attributes = Structs.SRQ_INIT.allocate(domain.arena());
    Structs.SRQ_INIT_MAX_WR.set(attributes, depth);
    Structs.SRQ_INIT_MAX_SGE.set(attributes, 1);
    return new ReceiveQueue(
        batch,
        true,
        owner.own(
            Verbs.IBV_CREATE_SRQ.create(domain.protection(), attributes.address()),
            Verbs.IBV_DESTROY_SRQ),
        depth);
  }

  /** For a queue pair that is connected. */
  static ReceiveQueue of(QueuePair queuePair, Batch batch, int depth) {
    return new ReceiveQueue(batch, false, queuePair.address(), depth);
  }

  long address() {
    return address;
  }

  /** Notes that a receive's completion has left the completion queue. */
  void consumed() {
    missing++;
  }

  /** Replaces consumed receives, in whole batches. */
  void refill() {
    while (missing >= BATCH) {
      missing -= BATCH;
      int errno = batch.dataPath.postReceives(shared, address, batch.chain, batch.rejected);
      if (errno != 0) {
        throw new VerbsException(shared ? "ibv_post_srq_recv" : "ibv_post_recv", errno);
      }
    }
  }
}
