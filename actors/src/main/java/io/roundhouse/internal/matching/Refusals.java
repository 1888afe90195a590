package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this rank no longer takes part in: revoked communicators and collectives, or anything. */
final class Refusals {
  private record Key(long context, long collective) {}

  private final Map<Key, Fault> revoked = new HashMap<>();
  private @Nullable Fault closed;

  /** Why a transfer may not start, or null if it may. */
  @Nullable Fault check(long context, boolean collective, long tag) {
    if (revoked.isEmpty()) {
      return closed;
    }
    Fault fault = checkRevoked(context, collective, tag);
    return fault != null ? fault : closed;
  }

  @Nullable Fault checkRevoked(long context, boolean collective, long tag) {
    Fault fault = revoked.get(new Key(context, Notice.Revoke.EVERYTHING));
    return fault == null && collective ? revoked.get(new Key(context, tag)) : fault;
  }

  /** Returns false if that is no news. */
  boolean revoke(Notice.Revoke notice) {
    if (checkRevoked(notice.context(), true, notice.collective()) != null) {
      return false;
    }
    revoked.put(new Key(notice.context(), notice.collective()), notice.fault());
    return true;
  }

  void close(Fault fault) {
    if (closed == null) {
      closed = fault;
    }
  }

  @Nullable Fault whyClosed() {
    return closed;
  }

  boolean isClosed() {
    return closed != null;
  }
}
