package io.roundhouse.internal.transport.verbs;

import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_ACCESS_FLAGS;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_AV;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_DEST_QPN;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_MAX_DEST_RD_ATOMIC;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_MAX_QP_RD_ATOMIC;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_MIN_RNR_TIMER;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_PATH_MTU;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_PKEY_INDEX;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_PORT;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_RETRY_CNT;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_RNR_RETRY;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_RQ_PSN;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_SQ_PSN;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_STATE;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_QP_TIMEOUT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A reliable-connected queue pair, and its changes of state. */
record QueuePair(long address, int number, int inlineBytes) {
  /** The id of the request that {@link #provokeCompletion} posts. */
  static final long PROBE_ID = -2;

  /** With its headers, a write of this many bytes fills four 64-byte blocks of an mlx5 queue. */
  private static final int BEST_INLINE_BYTES = 220;

  /** 4.096 µs × 2^17, about half a second. With the retries, a silent peer fails in about 4 s. */
  private static final int ACK_TIMEOUT = 17;

  /** Soft-RoCE takes 7 to mean for ever. */
  private static final int RETRIES = 6;

  /** For ever: a peer that is out of receives is alive, perhaps collecting garbage. */
  private static final int RNR_RETRIES = 7;

  /** 0.64 ms. */
  private static final int RNR_TIMER = 12;

  private static final int HOP_LIMIT = 255;

  /** No query tells how much a device can inline, so this asks for less until it agrees. */
  static QueuePair create(
      Domain domain, CompletionQueue completions, ReceiveQueue receives, int depth) {
    try (Arena arena = Arena.ofConfined()) {
      for (int inline = BEST_INLINE_BYTES; ; inline /= 2) {
        MemorySegment init = Structs.QP_INIT.allocate(arena);
        Structs.QP_INIT_TYPE.set(init, Constants.IBV_QPT_RC);
        Structs.QP_INIT_SEND_CQ.set(init, completions.address());
        Structs.QP_INIT_RECEIVE_CQ.set(init, completions.address());
        Structs.QP_INIT_SRQ.set(init, receives.address());
        Structs.QP_INIT_MAX_SEND_WR.set(init, depth);
        Structs.QP_INIT_MAX_SEND_SGE.set(init, 1);
        Structs.QP_INIT_MAX_INLINE.set(init, inline);
        long address = Verbs.IBV_CREATE_QP.call(domain.protection(), init.address());
        if (address != 0) {
          int granted = Math.min(inline, Structs.QP_INIT_MAX_INLINE.getInt(init));
          return new QueuePair(address, (int) Structs.QP_NUMBER.getAt(address), granted);
        }
        if (inline == 0) {
          throw new VerbsException(Verbs.IBV_CREATE_QP.symbol(), Verbs.errno());
        }
      }
    }
  }

  /**
   * Makes a broken queue pair show in its completion queue. One that broke while receiving would
   * otherwise stay silent until its next send. Any thread may call this; should the post fail for a
   * full queue, the requests in that queue are flushed and show instead.
   */
  static void provokeCompletion(DataPath dataPath, long address) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment request = Structs.SEND.allocate(arena);
      Structs.SEND_ID.set(request, PROBE_ID);
      Structs.SEND_OPCODE.set(request, Constants.IBV_WR_RDMA_WRITE);
      Structs.SEND_FLAGS.set(request, Constants.IBV_SEND_SIGNALED);
      long rejected = arena.allocate(Long.BYTES, Long.BYTES).address();
      dataPath.postSend(address, request.address(), rejected);
    }
  }

  /** Takes it from reset to ready-to-send. */
  void connect(int port, int gidIndex, Endpoint local, Endpoint remote) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = Structs.QP_ATTR.allocate(arena);
      Structs.QP_ATTR_PORT.set(attributes, port);
      Structs.QP_ATTR_ACCESS.set(
          attributes, Constants.IBV_ACCESS_REMOTE_WRITE | Constants.IBV_ACCESS_REMOTE_READ);
      modify(
          attributes,
          Constants.IBV_QPS_INIT,
          IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);

      Structs.QP_ATTR_MTU.set(attributes, local.mtuTo(remote));
      Structs.QP_ATTR_DESTINATION.set(attributes, remote.queuePair());
      Structs.QP_ATTR_RECEIVE_PSN.set(attributes, remote.firstPacket());
      Structs.QP_ATTR_READS_SERVED.set(attributes, local.readsWith(remote));
      Structs.QP_ATTR_RNR_TIMER.set(attributes, RNR_TIMER);
      Structs.QP_ATTR_PATH_PORT.set(attributes, port);
      Structs.QP_ATTR_DLID.set(attributes, remote.lid());
      if (local.routesGloballyTo(remote)) {
        Structs.QP_ATTR_IS_GLOBAL.set(attributes, 1);
        Structs.QP_ATTR_SGID_INDEX.set(attributes, gidIndex);
        Structs.QP_ATTR_HOP_LIMIT.set(attributes, HOP_LIMIT);
        remote.gid().write(Structs.QP_ATTR_DGID.slice(attributes));
      }
      modify(
          attributes,
          Constants.IBV_QPS_RTR,
          IBV_QP_AV
              | IBV_QP_PATH_MTU
              | IBV_QP_DEST_QPN
              | IBV_QP_RQ_PSN
              | IBV_QP_MAX_DEST_RD_ATOMIC
              | IBV_QP_MIN_RNR_TIMER);

      Structs.QP_ATTR_SEND_PSN.set(attributes, local.firstPacket());
      Structs.QP_ATTR_READS_POSTED.set(attributes, local.readsWith(remote));
      Structs.QP_ATTR_TIMEOUT.set(attributes, ACK_TIMEOUT);
      Structs.QP_ATTR_RETRIES.set(attributes, RETRIES);
      Structs.QP_ATTR_RNR_RETRIES.set(attributes, RNR_RETRIES);
      modify(
          attributes,
          Constants.IBV_QPS_RTS,
          IBV_QP_SQ_PSN
              | IBV_QP_TIMEOUT
              | IBV_QP_RETRY_CNT
              | IBV_QP_RNR_RETRY
              | IBV_QP_MAX_QP_RD_ATOMIC);
    }
  }

  /** Moves it to the error state, where it neither sends nor receives. */
  void halt() {
    try (Arena arena = Arena.ofConfined()) {
      modify(Structs.QP_ATTR.allocate(arena), Constants.IBV_QPS_ERR, 0);
    }
  }

  private void modify(MemorySegment attributes, int state, int mask) {
    Structs.QP_ATTR_STATE.set(attributes, state);
    Verbs.IBV_MODIFY_QP.run(address, attributes.address(), IBV_QP_STATE | mask);
  }
}
