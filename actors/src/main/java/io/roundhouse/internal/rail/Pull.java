package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.Inbound;
import io.roundhouse.internal.observe.ChunkEvent;
import io.roundhouse.internal.wire.Lease;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One chunk of a matched message, and the link on which its receiver asks for it.
 *
 * @param early whether the sender started it for an advertisement
 * @param drained how much of it reached the receive before a link failed
 */
public record Pull(
    Channel channel,
    int remoteRail,
    Inbound receive,
    long offset,
    int length,
    boolean early,
    int drained,
    @Nullable ChunkEvent event) {
  /** Whether it is read from the sender's memory. Where a link cannot read, a lent one is sent. */
  boolean isRead() {
    return receive.lease() != null && channel.link.reads() != null;
  }

  Lease.Place place() {
    return Objects.requireNonNull(receive.lease()).on(remoteRail);
  }

  Pull after(int bytes) {
    return new Pull(channel, remoteRail, receive, offset, length, early, bytes, event);
  }

  Pull ungranted() {
    return new Pull(channel, remoteRail, receive, offset, length, false, drained, event);
  }
}
