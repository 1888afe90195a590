package io.roundhouse;

import io.roundhouse.internal.matching.Call;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.wire.Signature;

/** One rank's call of a collective, in words for errors. */
record CollectiveCall(int rank, Signature signature) implements Call {
  static final int NO_REDUCTION = 0;

  @Override
  public String describeMismatch(int peer, Signature theirs) {
    return "rank %d called %s, but rank %d called %s".formatted(rank, this, peer, describe(theirs));
  }

  @Override
  public String toString() {
    return describe(signature);
  }

  private static String describe(Signature signature) {
    Operation operation = Operation.values()[signature.operation()];
    String data = signature.count() + " " + ElementType.values()[signature.type()];
    return operation.key()
        + switch (operation) {
          case BARRIER -> "()";
          case BROADCAST -> "(" + data + ", root " + signature.root() + ")";
          case ALLREDUCE -> "(" + data + ", " + Reduction.describe(signature.reduction()) + ")";
          default -> "(" + data + ")";
        };
  }
}
