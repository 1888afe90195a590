package io.roundhouse.internal.transfer;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this rank no longer takes part in: revoked communicators and collectives, or anything. */
public final class Refusals {
  /** By context, and then by collective. */
  private final Map<Long, Map<Long, Fault>> revoked = new HashMap<>();

  private @Nullable Fault closed;

  /** Fails a transfer that may not start, and says whether it did. */
  public boolean refuses(Transfer transfer) {
    Fault refusal = check(transfer.context, transfer.call != null, transfer.tag);
    if (refusal != null) {
      transfer.fail(refusal);
    }
    return refusal != null;
  }

  /** Why a transfer may not start, or null if it may. */
  public @Nullable Fault check(long context, boolean collective, long tag) {
    if (revoked.isEmpty()) {
      return closed;
    }
    Fault fault = checkRevoked(context, collective, tag);
    return fault != null ? fault : closed;
  }

  public @Nullable Fault checkRevoked(long context, boolean collective, long tag) {
    Map<Long, Fault> ofContext = revoked.getOrDefault(context, Map.of());
    Fault fault = ofContext.get(Notice.Revoke.EVERYTHING);
    return fault == null && collective ? ofContext.get(tag) : fault;
  }

  /** Returns false if that is no news. */
  public boolean revoke(Notice.Revoke notice) {
    if (checkRevoked(notice.context(), true, notice.collective()) != null) {
      return false;
    }
    revoked
        .computeIfAbsent(notice.context(), _ -> new HashMap<>())
        .put(notice.collective(), notice.fault());
    return true;
  }

  /** For a communicator that has been closed. */
  public void forget(long context) {
    revoked.remove(context);
  }

  public void close(Fault fault) {
    if (closed == null) {
      closed = fault;
    }
  }

  public boolean isClosed() {
    return closed != null;
  }
}
