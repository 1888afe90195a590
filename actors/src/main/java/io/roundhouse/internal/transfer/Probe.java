package io.roundhouse.internal.transfer;

import io.roundhouse.Status;

/** Waits for a message without receiving it. */
public final class Probe extends Wanted {
  public Probe(Group group, int source, int tag, Outcome<? super Status> outcome) {
    super(group, source, tag, null, outcome);
  }

  @Override
  public String verb() {
    return "probe";
  }
}
