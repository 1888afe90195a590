package io.roundhouse.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/** A port's one work request for RDMA writes and reads. Posting copies it, so it is reused. */
final class WorkRequest {
  private final DataPath dataPath;
  private final MemorySegment request;
  private final MemorySegment local;
  private final long rejected;

  WorkRequest(Domain domain) {
    dataPath = domain.dataPath();
    request = Structs.SEND.allocate(domain.arena());
    local = Structs.SGE.allocate(domain.arena());
    rejected = domain.arena().allocate(Long.BYTES, Long.BYTES).address();
    Structs.SEND_SGES.set(request, local.address());
    Structs.SEND_SGE_COUNT.set(request, 1);
  }

  void local(long address, int key, int length) {
    Structs.SGE_ADDRESS.set(local, address);
    Structs.SGE_LENGTH.set(local, length);
    Structs.SGE_LKEY.set(local, key);
  }

  void remote(long address, int key) {
    Structs.SEND_REMOTE_ADDRESS.set(request, address);
    Structs.SEND_RKEY.set(request, key);
  }

  void immediate(int immediate) {
    Structs.SEND_IMMEDIATE.set(request, Immediate.networkOrder(immediate));
  }

  /** Returns 0 or an errno. */
  int post(QueuePair queuePair, long id, int opcode, int flags) {
    Structs.SEND_ID.set(request, id);
    Structs.SEND_OPCODE.set(request, opcode);
    Structs.SEND_FLAGS.set(request, flags);
    return dataPath.postSend(queuePair.address(), request.address(), rejected);
  }
}
