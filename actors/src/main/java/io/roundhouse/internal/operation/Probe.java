package io.roundhouse.internal.operation;

import io.roundhouse.Preview;
import io.roundhouse.Status;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A probe. */
public final class Probe<T extends @Nullable Object> extends Wanted<T> {
  /** Whether it yields null if it has found nothing once the rails have been polled. */
  public final boolean glances;

  private final Function<Preview, T> result;

  public Probe(Context context, int source, int tag, boolean glances, Function<Preview, T> result) {
    super(context, source, tag);
    this.glances = glances;
    this.result = result;
  }

  public void finish(Envelope message) {
    if (end()) {
      Status status = new Status(message.source(), (int) message.tag(), message.count());
      succeed(result.apply(new Preview(status, message.type())));
    }
  }

  @Override
  public void fail(Fault fault) {
    if (!glances || fault.kind() != Fault.Kind.CANCELLED) {
      super.fail(fault);
    } else if (end()) {
      succeed(null);
    }
  }

  @Override
  public String verb() {
    return "probe";
  }
}
