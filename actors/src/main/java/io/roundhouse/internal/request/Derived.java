package io.roundhouse.internal.request;

import org.jspecify.annotations.Nullable;

/** A request that other requests end, or some thread's work on their results. */
public class Derived<T extends @Nullable Object> extends Promise<T> {
  public Derived(Requests home) {
    super(home);
  }

  @Override
  protected final boolean needsActors() {
    return false;
  }
}
