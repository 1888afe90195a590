package io.roundhouse.internal.traffic;

import io.roundhouse.internal.transfer.Group;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The communicators that messages may be stored for, each with its stored messages. A communicator
 * is expected from the call that makes it, before which no peer can use it. So a message for any
 * other context is for one that has been closed, and nothing needs to be kept of those.
 */
public final class Contexts {
  static final class Context {
    final long id;
    @Nullable Group group;
    @Nullable Stored oldest;
    @Nullable Stored newest;

    Context(long id) {
      this.id = id;
    }

    void add(Stored message) {
      message.home = this;
      message.older = newest;
      if (newest == null) {
        oldest = message;
      } else {
        newest.newer = message;
      }
      newest = message;
    }

    void remove(Stored message) {
      if (message.older == null) {
        oldest = message.newer;
      } else {
        message.older.newer = message.newer;
      }
      if (message.newer == null) {
        newest = message.older;
      } else {
        message.newer.older = message.older;
      }
    }
  }

  private final Map<Long, Context> known = new HashMap<>();

  /** Saves a lookup while one communicator is in use. */
  private @Nullable Context latest;

  public void expect(long context) {
    known.computeIfAbsent(context, Context::new);
  }

  public void open(Group group) {
    known.computeIfAbsent(group.context(), Context::new).group = group;
  }

  public boolean isKnown(long context) {
    return known.containsKey(context);
  }

  /** Null unless that communicator is open. */
  public @Nullable Group group(long context) {
    Context found = find(context);
    return found == null ? null : found.group;
  }

  public Stream<Group> openGroups() {
    return known.values().stream().flatMap(context -> Stream.ofNullable(context.group));
  }

  /** Oldest first. */
  @SuppressWarnings("NullAway") // The stream ends at the null.
  public Stream<Stored> storedIn(long context) {
    Context found = find(context);
    return Stream.iterate(
        found == null ? null : found.oldest, Objects::nonNull, message -> message.newer);
  }

  void forget(long context) {
    known.remove(context);
    latest = null;
  }

  @Nullable Context find(long context) {
    if (latest == null || latest.id != context) {
      latest = known.get(context);
    }
    return latest;
  }
}
