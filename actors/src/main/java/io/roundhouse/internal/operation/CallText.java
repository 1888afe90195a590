package io.roundhouse.internal.operation;

import io.roundhouse.ElementType;
import io.roundhouse.HaloPlan;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.PackedList;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a collective call's signature into words. Where an operation has no root, that field of the
 * signature holds whatever else the ranks must agree on.
 */
public final class CallText {
  /** Calls that are not among the planner's operations. Their codes follow those. */
  public enum Other {
    SPLIT,
    DUPLICATE,
    CARTESIAN,
    GRAPH,
    HALO,
    CUSTOM,
    SPLIT_BY_HOST,
    SUBGRID,
    AMONG,
    OBJECT_BROADCAST,
    OBJECT_GATHER,
    OBJECT_SCATTER,
    OBJECT_ALLGATHER,
    OBJECT_ALLTOALL,
    OBJECT_ALLREDUCE,
    OBJECT_EXCHANGE;

    public int code() {
      return Operation.values().length + ordinal();
    }

    private String describe(Signature signature) {
      String name =
          methodName(
              name().toLowerCase(Locale.ROOT).replace("object_", "objects.").replace('_', '-'));
      return switch (this) {
        case OBJECT_BROADCAST, OBJECT_GATHER, OBJECT_SCATTER ->
            name + "(root " + signature.root() + ")";
        case HALO ->
            "halo("
                + HaloPlan.Stencil.values()[signature.root()]
                + ", ghost widths "
                + listed(signature, List::toString)
                + ")";
        case CARTESIAN ->
            "cartesian("
                + listed(
                    signature, it -> everyOther(it, 0) + ", periodic " + flags(everyOther(it, 1)))
                + ")";
        case SUBGRID -> "subgrid(" + listed(signature, Other::flags) + ")";
        case AMONG -> "among(tag " + signature.root() + ")";
        case CUSTOM ->
            CUSTOM_NAMES.getOrDefault(signature.root(), "another custom collective") + "()";
        default -> name + "()";
      };
    }

    private static String listed(Signature signature, Function<List<Long>, String> words) {
      return PackedList.unpack(signature.count())
          .map(words)
          .orElse("too many to list, with the digest " + Long.toHexString(signature.count()));
    }

    private static List<Long> everyOther(List<Long> values, int first) {
      return IntStream.range(0, values.size() / 2)
          .mapToObj(i -> values.get(2 * i + first))
          .toList();
    }

    private static String flags(List<Long> values) {
      return values.stream().map(value -> value != 0).toList().toString();
    }
  }

  private static final int MOST_CUSTOM_NAMES = 4096;
  private static final Map<Integer, String> CUSTOM_NAMES = new ConcurrentHashMap<>();

  private CallText() {}

  /**
   * What stands for a custom collective's name in its signature. Ranks that know the name show it.
   */
  public static int codeOf(String name) {
    if (CUSTOM_NAMES.size() < MOST_CUSTOM_NAMES) {
      CUSTOM_NAMES.putIfAbsent(name.hashCode(), name);
    }
    return name.hashCode();
  }

  /** Such as "allreduce(3 INT, SUM)". */
  public static String of(Signature signature) {
    int others = signature.operation() - Operation.values().length;
    if (others >= 0) {
      return Other.values()[others].describe(signature);
    }
    Operation operation = Operation.values()[signature.operation()];
    return methodName(operation.key()) + "(" + arguments(operation, signature) + ")";
  }

  /** Such as "allreduce #7 on world". The calls that only some ranks make are not counted. */
  public static String numbered(Signature signature, long number, Group group) {
    String call = of(signature);
    return call.substring(0, call.indexOf('('))
        + (number < 0 ? "" : " #" + ((number & Calls.COUNT_MASK) + 1))
        + " on "
        + group.name();
  }

  /** Null if a peer's call agrees with this rank's. */
  public static @Nullable Fault mismatch(int rank, Signature mine, int peer, Signature theirs) {
    return mine.agreesWith(theirs)
        ? null
        : Fault.of(
            Fault.Kind.MISMATCH,
            "rank %d called %s, but rank %d called %s".formatted(rank, of(mine), peer, of(theirs)));
  }

  private static String arguments(Operation operation, Signature signature) {
    String data =
        signature.count()
            + (signature.count() == 0 ? " elements" : " " + ElementType.values()[signature.type()]);
    String root = "root " + signature.root();
    String op = Arithmetic.describe(signature.reduction());
    String counts =
        data + " in all, in counts with the digest " + Integer.toHexString(signature.root());
    return switch (operation) {
      case BROADCAST, GATHER, SCATTER -> data + ", " + root;
      case REDUCE -> data + ", " + op + ", " + root;
      case ALLREDUCE, SCAN, EXCLUSIVE_SCAN ->
          (signature.root() == 1 ? data.replace(" ", " FLOAT sent as ") : data) + ", " + op;
      case REDUCE_SCATTER_BLOCK -> data + ", " + op;
      case GATHERV, SCATTERV -> root;
      case ALLGATHER -> data;
      case ALLGATHERV -> counts;
      case REDUCE_SCATTER -> counts + ", " + op;
      case ALLTOALL -> data + (signature.root() == 0 ? "" : ", in place");
      case ALLTOALLV -> signature.root() == 1 ? "in place" : "";
      default -> "";
    };
  }

  private static String methodName(String key) {
    StringBuilder name = new StringBuilder(key);
    for (int dash = name.indexOf("-"); dash >= 0; dash = name.indexOf("-")) {
      name.deleteCharAt(dash).setCharAt(dash, Character.toUpperCase(name.charAt(dash)));
    }
    return name.toString();
  }
}
