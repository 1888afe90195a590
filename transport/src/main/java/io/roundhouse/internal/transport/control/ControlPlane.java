package io.roundhouse.internal.transport.control;

import java.util.List;

/** A rank's control messages, which connect links and tell of lost peers. It is thread-safe. */
public interface ControlPlane extends AutoCloseable {
  /**
   * Called by one thread at a time, and no more once {@link #close} has begun. It must not block.
   */
  interface Listener {
    /** The descriptors are now the listener's to close. */
    void onMessage(int peer, byte[] message, List<Integer> descriptors);

    /**
     * The peer refused a connection or closed one. Reported once, after its last message, and only
     * for a peer that this rank has sent to or been connected with.
     */
    void onLost(int peer, String cause);

    /** In place of {@link #onLost}, for a peer that gave no answer and may be alive. */
    default void onSilent(int peer, String cause) {
      onLost(peer, cause);
    }

    /** This process cannot go on with control messages. It must allocate nothing. */
    default void onBroken(Throwable cause) {}
  }

  ControlAddress address();

  /** Messages that came earlier have waited for this. The list must not change. */
  void start(List<ControlAddress> ranks, Listener listener);

  /**
   * Queues a message without blocking, and connects on first use. Each peer gets its messages in
   * order. One for a lost peer, or sent after {@link #close}, is dropped.
   *
   * @param descriptors they are duplicated, so they stay the caller's; only for this host
   */
  void send(int peer, byte[] message, List<Integer> descriptors);

  /** Sends what is queued, for a few seconds at most. */
  @Override
  void close();
}
