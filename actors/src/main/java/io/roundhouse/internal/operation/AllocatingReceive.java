package io.roundhouse.internal.operation;

import io.roundhouse.Status;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A receive that allocates an array for its message, once that has matched. */
public final class AllocatingReceive<T> extends Receive<T> {
  private final int mostBytes;
  private final BiFunction<Status, Span, T> result;

  public AllocatingReceive(
      Context context, int source, int tag, int mostBytes, BiFunction<Status, Span, T> result) {
    super(context, source, tag, Contiguous.EMPTY, false);
    this.mostBytes = mostBytes;
    this.result = result;
  }

  @Override
  public @Nullable Fault objection(Envelope message) {
    if (message.bytes() > mostBytes) {
      return Fault.tooLarge(
          "rank %d's message with tag %d".formatted(message.source(), message.tag()),
          message.bytes(),
          mostBytes);
    }
    try {
      target = Contiguous.allocate(message.type(), (int) message.bytes());
      bytes = message.bytes();
      return null;
    } catch (OutOfMemoryError e) {
      return Fault.causedBy(
          "cannot allocate the message's " + message.bytes() + " bytes" + Fault.cureFor(e), e);
    }
  }

  @Override
  protected T result(Status status) {
    return result.apply(status, target);
  }
}
