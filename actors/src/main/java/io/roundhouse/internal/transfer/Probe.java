package io.roundhouse.internal.transfer;

import io.roundhouse.ElementType;
import io.roundhouse.Status;
import io.roundhouse.internal.wire.Envelope;

/** A probe. */
public final class Probe extends Wanted {
  private ElementType type = ElementType.BYTE;

  public Probe(Group group, int source, int tag, Outcome<? super Status> outcome) {
    super(group, source, tag, null, outcome);
  }

  public void succeed(Envelope message) {
    type = message.type();
    succeed(message, message.count());
  }

  /** The type of the message that it has found. */
  public ElementType type() {
    return type;
  }

  @Override
  public String verb() {
    return "probe";
  }
}
