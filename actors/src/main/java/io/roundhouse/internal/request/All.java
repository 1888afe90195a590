package io.roundhouse.internal.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request that ends when all its parts have. */
final class All extends Derived<Void> {
  private static final Promise<?>[] NONE = {};

  private final boolean takesLimit;
  private volatile Promise<?>[] parts;

  All(Requests home, Promise<?>[] parts) {
    super(home);
    this.parts = parts;
    boolean allTakeLimits = true;
    for (Promise<?> part : parts) {
      allTakeLimits &= part.takesLimit();
    }
    takesLimit = allTakeLimits;
    new Countdown().onEnded();
  }

  @Override
  protected boolean takesLimit() {
    return takesLimit;
  }

  @Override
  protected List<Promise<?>> limitedParts() {
    return List.of(parts);
  }

  /** Listens only to the last part that is pending, which as a rule ends last too. */
  private final class Countdown extends Listener {
    private int pending = parts.length;

    @Override
    protected @Nullable Promise<?> onEnded() {
      Promise<?>[] all = parts;
      for (; pending > 0; pending--) {
        if (all[pending - 1].listenIfPending(this)) {
          return null;
        }
      }
      for (Promise<?> part : all) {
        if (part.hasFailed()) {
          settleAs(part);
        }
      }
      settle(null);
      parts = NONE;
      return All.this;
    }
  }
}
