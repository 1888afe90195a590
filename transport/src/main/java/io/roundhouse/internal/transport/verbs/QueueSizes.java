package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.TransportException;

/**
 * The depths of a port's queues. A completion queue holds every receive and every send of all its
 * links at once, because a failing link completes even its unsignalled sends. So it cannot overrun.
 *
 * @param shared whether the receives are the port's, and not each link's
 */
record QueueSizes(int sendDepth, boolean shared, int receives, int completions) {
  private static final int BEST_SEND_DEPTH = 128;

  /** Providers add one entry and round up to a power of two. */
  private static final int BEST_RECEIVES = 4095;

  /** Each link may also be sent one {@link QueuePair#provokeCompletion}. */
  private static final int PROBES_PER_LINK = 1;

  private static final int RECEIVES_OF_A_LINK = 128;

  static QueueSizes fit(String device, Context.Limits limits, int links, boolean mayShare) {
    boolean shared = mayShare && limits.sharedQueues() > 0;
    int receives =
        shared
            ? Math.min(BEST_RECEIVES, Math.min(limits.sharedReceives(), limits.completions() / 4))
            : Math.min(
                RECEIVES_OF_A_LINK,
                Math.min(limits.sendRequests(), limits.completions() / links / 2));
    int allReceives = shared ? receives : links * receives;
    int share = (limits.completions() - allReceives) / links - PROBES_PER_LINK;
    int sendDepth = Math.min(BEST_SEND_DEPTH, Math.min(limits.sendRequests(), share));
    if (sendDepth < SendSlots.MIN_DEPTH || receives < 2 * ReceiveQueue.BATCH) {
      throw new TransportException(
          "the queues of %s are too small for %d links: %s (use fewer ranks or another adapter)"
              .formatted(device, links, limits));
    }
    return new QueueSizes(
        sendDepth, shared, receives, allReceives + links * (sendDepth + PROBES_PER_LINK));
  }

  /** Throws unless a send queue holds the pieces of a chunk and a frame at once. */
  void checkPiecesFit(String port, PortOptions options, int maxMessageBytes) {
    long pieces =
        (long) Math.ceilDiv(options.slotBytes(), maxMessageBytes)
            + Math.ceilDiv(options.maxFrameBytes(), maxMessageBytes);
    if (pieces > SendSlots.mostAwaited(sendDepth)) {
      throw new TransportException(
          ("port %s carries at most %d bytes in one message, and its send queue takes %d such"
                  + " pieces at once, not %d (lower roundhouse.pipeline.largest-chunk or"
                  + " roundhouse.messages.ring-size)")
              .formatted(port, maxMessageBytes, SendSlots.mostAwaited(sendDepth), pieces));
    }
  }
}
