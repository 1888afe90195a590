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

import io.roundhouse.internal.config.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A reliable-connected queue pair, and its changes of state. */
record QueuePair(long address, int number, int inlineBytes) {
  /** The id of the request that {@link #provokeCompletion} posts. */
  static final long PROBE_ID = -2;

  /** With its headers, a write of this many bytes fills four 64-byte blocks of an mlx5 queue. */
  private static final int BEST_INLINE_BYTES = 220;

  private static final int INLINE_STEP = 16;

  /** DSCP 26 with ECN, which RoCE fabrics commonly keep lossless, and which UCX uses too. */
  private static final int ROCE_TRAFFIC_CLASS = 106;

  /** For ever: a peer that is out of receives is alive, perhaps collecting garbage. */
  private static final int RNR_RETRIES = 7;

  /** The code for a pause of 0.64 ms before a send that found no receive is repeated. */
  private static final int RNR_TIMER = 12;

  private static final int HOP_LIMIT = 255;

  /** No query tells how much a device can inline, so this asks for less until it agrees. */
  static QueuePair create(
      Domain domain, long completionQueue, @Nullable ReceiveQueue shared, QueueSizes sizes) {
    try (Arena arena = Arena.ofConfined()) {
      for (int inline = BEST_INLINE_BYTES; ; inline = lessInline(inline)) {
        MemorySegment init = Structs.QP_INIT.allocate(arena);
        Structs.QP_INIT_TYPE.set(init, Constants.IBV_QPT_RC);
        Structs.QP_INIT_SEND_CQ.set(init, completionQueue);
        Structs.QP_INIT_RECEIVE_CQ.set(init, completionQueue);
        if (shared != null) {
          Structs.QP_INIT_SRQ.set(init, shared.address());
        } else {
          Structs.QP_INIT_MAX_RECEIVE_WR.set(init, sizes.receives());
          Structs.QP_INIT_MAX_RECEIVE_SGE.set(init, 1);
        }
        Structs.QP_INIT_MAX_SEND_WR.set(init, sizes.sendDepth());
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

  static int lessInline(int refused) {
    return (refused - 1) / INLINE_STEP * INLINE_STEP;
  }

  /**
   * Takes it from reset to ready-to-send, with attributes that {@link #describe} has filled. On
   * RoCE the kernel looks the peer's Ethernet address up meanwhile, for up to a second. After a
   * timeout the call may be repeated.
   */
  void connect(MemorySegment attributes) {
    modify(
        attributes, Constants.IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
    modify(
        attributes,
        Constants.IBV_QPS_RTR,
        IBV_QP_AV
            | IBV_QP_PATH_MTU
            | IBV_QP_DEST_QPN
            | IBV_QP_RQ_PSN
            | IBV_QP_MAX_DEST_RD_ATOMIC
            | IBV_QP_MIN_RNR_TIMER);
    modify(
        attributes,
        Constants.IBV_QPS_RTS,
        IBV_QP_SQ_PSN
            | IBV_QP_TIMEOUT
            | IBV_QP_RETRY_CNT
            | IBV_QP_RNR_RETRY
            | IBV_QP_MAX_QP_RD_ATOMIC);
  }

  static MemorySegment describe(
      PortInfo port, Endpoint local, Endpoint remote, Settings.Verbs settings, Arena arena) {
    MemorySegment attributes = Structs.QP_ATTR.allocate(arena);
    Structs.QP_ATTR_PORT.set(attributes, port.number());
    Structs.QP_ATTR_KEY_INDEX.set(attributes, port.partitionIndex(settings.partitionKey()));
    Structs.QP_ATTR_ACCESS.set(
        attributes, Constants.IBV_ACCESS_REMOTE_WRITE | Constants.IBV_ACCESS_REMOTE_READ);

    Structs.QP_ATTR_MTU.set(attributes, local.mtuTo(remote));
    Structs.QP_ATTR_DESTINATION.set(attributes, remote.queuePair());
    Structs.QP_ATTR_RECEIVE_PSN.set(attributes, remote.firstPacket());
    Structs.QP_ATTR_READS_SERVED.set(attributes, local.readsWith(remote));
    Structs.QP_ATTR_RNR_TIMER.set(attributes, RNR_TIMER);
    Structs.QP_ATTR_PATH_PORT.set(attributes, port.number());
    Structs.QP_ATTR_DLID.set(attributes, remote.lid());
    Structs.QP_ATTR_SERVICE_LEVEL.set(attributes, settings.serviceLevel());
    if (local.routesGloballyTo(remote)) {
      Structs.QP_ATTR_IS_GLOBAL.set(attributes, 1);
      Structs.QP_ATTR_SGID_INDEX.set(attributes, port.source().index());
      Structs.QP_ATTR_HOP_LIMIT.set(attributes, HOP_LIMIT);
      Structs.QP_ATTR_TRAFFIC_CLASS.set(
          attributes,
          settings
              .trafficClass()
              .orElse(local.gidType() == Constants.IBV_GID_TYPE_ROCE_V2 ? ROCE_TRAFFIC_CLASS : 0));
      remote.gid().write(Structs.QP_ATTR_DGID.slice(attributes));
    }

    Structs.QP_ATTR_SEND_PSN.set(attributes, local.firstPacket());
    Structs.QP_ATTR_READS_POSTED.set(attributes, local.readsWith(remote));
    Structs.QP_ATTR_TIMEOUT.set(attributes, settings.ackTimeoutExponent());
    Structs.QP_ATTR_RETRIES.set(attributes, settings.retries());
    Structs.QP_ATTR_RNR_RETRIES.set(attributes, RNR_RETRIES);
    return attributes;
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
