package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/**
 * A port's shared receive queue. Its requests have no memory: each only catches an immediate. When
 * it runs dry, senders' adapters wait and retry.
 */
final class ReceiveQueue {
  /** The id of every receive. Sends count from 1. */
  static final long REQUEST_ID = -1;

  static final int BATCH = 32;

  private final DataPath dataPath;
  private final long address;
  private final long chain;
  private final long rejected;
  private int missing;

  ReceiveQueue(Domain domain, int depth, NativeObjects owner) {
    dataPath = domain.dataPath();
    MemorySegment attributes = Structs.SRQ_INIT.allocate(domain.arena());
    Structs.SRQ_INIT_MAX_WR.set(attributes, depth);
    Structs.SRQ_INIT_MAX_SGE.set(attributes, 1);
    address =
        owner.own(
            Verbs.IBV_CREATE_SRQ.create(domain.protection(), attributes.address()),
            Verbs.IBV_DESTROY_SRQ);
    chain = chain(Structs.RECEIVE.allocate(domain.arena(), BATCH));
    rejected = domain.arena().allocate(Long.BYTES, Long.BYTES).address();
    missing = depth;
    refill();
  }

  private static long chain(MemorySegment requests) {
    long next = 0;
    for (int index = BATCH - 1; index >= 0; index--) {
      MemorySegment request = requests.asSlice(index * Structs.RECEIVE.size());
      Structs.RECEIVE_ID.set(request, REQUEST_ID);
      Structs.RECEIVE_NEXT.set(request, next);
      next = request.address();
    }
    return next;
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
      int errno = dataPath.postReceives(address, chain, rejected);
      if (errno != 0) {
        throw new VerbsException("ibv_post_srq_recv", errno);
      }
    }
  }
}
