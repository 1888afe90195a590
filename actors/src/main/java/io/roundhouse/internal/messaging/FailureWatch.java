package io.roundhouse.internal.messaging;

import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that this one knows to be gone, and the requests that wait to hear of a further one.
 */
public final class FailureWatch {
  /** Waits for a failed member of a group that is not among the known ones. */
  public record Watcher(Group group, Set<Integer> known, Outcome<Integer> outcome) {
    @Override
    public String toString() {
      return "nextFailure() on " + group.name();
    }
  }

  private final BitSet failed = new BitSet();
  private final Set<Watcher> waiting = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Consumer<BitSet> publish;
  private @Nullable Fault closed;

  /** {@code publish} gets a copy of the failed ranks whenever they change. */
  FailureWatch(Consumer<BitSet> publish) {
    this.publish = publish;
  }

  void add(Watcher watcher) {
    if (closed != null) {
      watcher.outcome.fail(closed, watcher);
    } else if (!answer(watcher)) {
      waiting.add(watcher);
    }
  }

  void withdraw(Watcher watcher, Fault fault) {
    if (waiting.remove(watcher)) {
      watcher.outcome.fail(fault, watcher);
    }
  }

  void onFailed(int rank) {
    if (closed == null && !failed.get(rank)) {
      failed.set(rank);
      publish.accept((BitSet) failed.clone());
      waiting.removeIf(this::answer);
    }
  }

  void close(Fault fault) {
    closed = fault;
    List.copyOf(waiting).forEach(watcher -> withdraw(watcher, fault));
  }

  private boolean answer(Watcher watcher) {
    OptionalInt news =
        watcher
            .group
            .membersAmong(failed)
            .filter(member -> !watcher.known.contains(member))
            .findFirst();
    news.ifPresent(watcher.outcome::succeed);
    return news.isPresent();
  }
}
