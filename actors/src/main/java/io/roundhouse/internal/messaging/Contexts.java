package io.roundhouse.internal.messaging;

import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.wire.Fault;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The communicators that messages may come for. A message for any other is for a closed one. */
final class Contexts {
  private final Map<Long, Context> byId = new LinkedHashMap<>();

  /** Saves a lookup while one communicator is in use. */
  private @Nullable Context latest;

  private @Nullable Fault rankClosed;

  void add(Context context) {
    byId.put(context.id, context);
    if (rankClosed != null) {
      context.onRankClosed(rankClosed);
    }
  }

  void remove(Context context) {
    byId.remove(context.id);
    latest = null;
  }

  @Nullable Context find(long id) {
    if (latest == null || latest.id != id) {
      latest = byId.get(id);
    }
    return latest;
  }

  Collection<Context> all() {
    return byId.values();
  }

  /** Nothing starts any more, on any communicator. The first cause counts. */
  void close(Fault fault) {
    if (rankClosed == null) {
      rankClosed = fault;
      all().forEach(context -> context.onRankClosed(fault));
    }
  }

  boolean areClosed() {
    return rankClosed != null;
  }
}
