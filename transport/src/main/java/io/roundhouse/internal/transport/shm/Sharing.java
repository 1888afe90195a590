package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.RemoteReads;
import org.jspecify.annotations.Nullable;

/** How a link's two ends come to see each other's memory. */
interface Sharing {
  /** The other end, which can be used until {@code release} runs. */
  record Peer(LinkEnd end, Doorbell doorbell, @Nullable RemoteReads reads, Runnable release) {}

  LinkOffer offer();

  /** Throws {@link TransportException} if the ends do not fit together. */
  Peer reach(LinkOffer theirs);

  /** The link has been closed. */
  default void withdraw() {}
}
