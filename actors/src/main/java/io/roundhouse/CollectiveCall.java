package io.roundhouse;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.wire.Signature;
import java.util.Locale;

/**
 * One rank's call of a collective, in words for errors. Where an operation has no root, that field
 * of the signature holds whatever else the ranks must agree on.
 */
record CollectiveCall(int rank, Signature signature) implements Call {
  /** Calls that are not among the planner's operations. Their codes follow those. */
  enum Other {
    SPLIT,
    DUPLICATE,
    CARTESIAN,
    GRAPH,
    HALO,
    CUSTOM,
    SPLIT_BY_HOST,
    SUBGRID,
    OBJECT_BROADCAST,
    OBJECT_GATHER,
    OBJECT_SCATTER,
    OBJECT_ALLGATHER,
    OBJECT_ALLTOALL,
    OBJECT_ALLREDUCE,
    OBJECT_EXCHANGE;

    String describe(Signature signature) {
      String name =
          methodName(
              name().toLowerCase(Locale.ROOT).replace("object_", "objects.").replace('_', '-'));
      return switch (this) {
        case OBJECT_BROADCAST, OBJECT_GATHER, OBJECT_SCATTER ->
            name + "(root " + signature.root() + ")";
        default -> name + (signature.root() == 0 ? "()" : "(arguments " + digest(signature) + ")");
      };
    }

    int code() {
      return Operation.values().length + ordinal();
    }
  }

  @Override
  public String name() {
    String call = toString();
    return call.substring(0, call.indexOf('('));
  }

  @Override
  public String describeMismatch(int peer, Signature theirs) {
    return "rank %d called %s, but rank %d called %s".formatted(rank, this, peer, describe(theirs));
  }

  @Override
  public String toString() {
    return describe(signature);
  }

  private static String describe(Signature signature) {
    int others = signature.operation() - Operation.values().length;
    if (others >= 0) {
      return Other.values()[others].describe(signature);
    }
    Operation operation = Operation.values()[signature.operation()];
    return methodName(operation.key()) + "(" + arguments(operation, signature) + ")";
  }

  private static String arguments(Operation operation, Signature signature) {
    String data =
        signature.count()
            + (signature.count() == 0 ? " elements" : " " + ElementType.values()[signature.type()]);
    String root = "root " + signature.root();
    String op = Reduction.describe(signature.reduction());
    String counts = data + " in all, counts " + digest(signature);
    return switch (operation) {
      case BROADCAST, GATHER, SCATTER -> data + ", " + root;
      case REDUCE -> data + ", " + op + ", " + root;
      case ALLREDUCE, REDUCE_SCATTER_BLOCK, SCAN, EXCLUSIVE_SCAN -> data + ", " + op;
      case GATHERV, SCATTERV -> root;
      case ALLGATHER -> data;
      case ALLGATHERV -> counts;
      case REDUCE_SCATTER -> counts + ", " + op;
      case ALLTOALL -> data + (signature.root() == 0 ? "" : ", in place");
      case ALLTOALLV -> signature.root() == 1 ? "in place" : "";
      default -> "";
    };
  }

  private static String digest(Signature signature) {
    return "#" + Integer.toHexString(signature.root());
  }

  private static String methodName(String key) {
    StringBuilder name = new StringBuilder(key);
    for (int dash = name.indexOf("-"); dash >= 0; dash = name.indexOf("-")) {
      name.deleteCharAt(dash).setCharAt(dash, Character.toUpperCase(name.charAt(dash)));
    }
    return name.toString();
  }
}
