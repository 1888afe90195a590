package io.roundhouse.internal.request;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.wire.Fault;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one rank's requests have in common. Any thread may call it. */
public final class Requests {
  /** For requests that belong to no rank, such as all of none. */
  static final Requests NO_RANK = new Requests(null);

  public final FailedRanks failedRanks = new FailedRanks();

  public final Unseen unseen = new Unseen();

  /** Stands for every operation that ends within its call. */
  public final Promise<Void> done = new Promise<>(this);

  final @Nullable EventLoop loop;

  /** The others look at {@link #end} when they are asked. */
  final Set<Promise<?>> listenedTo = new LinkedHashSet<>();

  /** Null while the actors run. */
  volatile @Nullable Fault end;

  public Requests(@Nullable EventLoop loop) {
    this.loop = loop;
    done.succeed(null);
  }

  /**
   * The last resort, since a fault may strike an actor while no queue holds its request. Call it
   * once nothing touches a buffer any more. If it throws, it may be called again.
   */
  public void failAll(Fault fault) {
    end = fault;
    for (Promise<?> request; (request = firstListenedTo()) != null; ) {
      request.abandon(fault);
    }
  }

  /** Logs the failures that the program has not looked at. */
  public void logUnseen(int rank) {
    unseen.log(rank);
    NO_RANK.unseen.log(rank);
  }

  void runCallback(Runnable callback) {
    if (loop == null) {
      Stages.runShallow(callback);
    } else {
      loop.runCallback(callback);
    }
  }

  private synchronized @Nullable Promise<?> firstListenedTo() {
    return listenedTo.isEmpty() ? null : listenedTo.iterator().next();
  }
}
