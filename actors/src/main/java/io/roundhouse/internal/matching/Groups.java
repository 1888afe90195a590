package io.roundhouse.internal.matching;

import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** This rank's open communicators, by context. */
final class Groups {
  private final Long2ObjectHashMap<Group> byContext = new Long2ObjectHashMap<>();

  void add(Group group) {
    byContext.put(group.context(), group);
  }

  void remove(Group group) {
    byContext.remove(group.context());
  }

  @Nullable Group find(long context) {
    return byContext.get(context);
  }
}
