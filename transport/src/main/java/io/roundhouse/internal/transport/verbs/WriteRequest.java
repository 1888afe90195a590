package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/** A port's one work request for RDMA writes with immediate. Posting copies it, so it is reused. */
final class WriteRequest {
  private final DataPath dataPath;
  private final MemorySegment request;
  private final MemorySegment source;
  private final long rejected;

  WriteRequest(Domain domain) {
    dataPath = domain.dataPath();
    request = Structs.SEND.allocate(domain.arena());
    source = Structs.SGE.allocate(domain.arena());
    rejected = domain.arena().allocate(Long.BYTES, Long.BYTES).address();
    Structs.SEND_OPCODE.set(request, Constants.IBV_WR_RDMA_WRITE_WITH_IMM);
    Structs.SEND_SGES.set(request, source.address());
  }

  void from(long address, int length, int key) {
    Structs.SGE_ADDRESS.set(source, address);
    Structs.SGE_LENGTH.set(source, length);
    Structs.SGE_LKEY.set(source, key);
    Structs.SEND_SGE_COUNT.set(request, 1);
  }

  /** An empty write has no source: some adapters read a length of 0 as 2 GiB. */
  void fromNothing() {
    Structs.SEND_SGE_COUNT.set(request, 0);
  }

  void to(Endpoint.Target target, long offset) {
    Structs.SEND_REMOTE_ADDRESS.set(request, target.address() + offset);
    Structs.SEND_RKEY.set(request, target.key());
  }

  /** Returns 0 or an errno. */
  int post(QueuePair queuePair, long id, int flags, int immediate) {
    Structs.SEND_ID.set(request, id);
    Structs.SEND_FLAGS.set(request, flags);
    Structs.SEND_IMMEDIATE.set(request, Immediate.networkOrder(immediate));
    return dataPath.postSend(queuePair.address(), request.address(), rejected);
  }
}
