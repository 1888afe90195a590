package io.roundhouse.internal.operation;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A receive or a probe: something that waits for a message, and can be withdrawn until it has one.
 */
public abstract sealed class Wanted<T extends @Nullable Object> extends Transfer<T>
    permits Receive, Probe {

  Wanted(Context context, int source, long tag) {
    super(context, source, tag);
  }

  @Override
  public final void withdraw(Fault fault) {
    context.interrupter.withdraw(this, fault);
  }
}
