package mpi;

import io.roundhouse.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reduction's operation: one of the constants in {@link MPI}, or a program's own. */
public class Op implements Freeable {
  /** Roundhouse plans a call once for each reduction, so the latest is kept. */
  private record Made(Datatype type, boolean unsigned, long group, Reduction reduction) {}

  private final @Nullable Arithmetic builtIn;
  private final @Nullable UserOperation user;
  private final boolean commutative;
  private volatile @Nullable Made latest;
  private volatile boolean freed;

  /** Makes an operation in Open MPI's dialect. Unless it commutes, operands stay in rank order. */
  public Op(UserFunction function, boolean commute) {
    this(null, new UserOperation(function), commute);
  }

  /** Makes an operation in MPJ's dialect. Unless it commutes, operands stay in rank order. */
  public Op(User_function function, boolean commute) {
    this(null, new UserOperation(function), commute);
  }

  Op(Arithmetic builtIn) {
    this(builtIn, null, true);
  }

  private Op(@Nullable Arithmetic builtIn, @Nullable UserOperation user, boolean commutative) {
    this.builtIn = builtIn;
    this.user = user;
    this.commutative = commutative;
  }

  public boolean isCommutative() {
    return commutative;
  }

  @Override
  public void free() {
    if (builtIn != null) {
      throw new MPIException(MPI.ERR_OP, "MPI." + builtIn + " is predefined, and cannot be freed");
    }
    freed = true;
  }

  public boolean isNull() {
    return freed;
  }

  static Op require(@Nullable Op op) {
    if (op == null || op.freed) {
      throw new MPIException(MPI.ERR_OP, "The operation is null, or has been freed");
    }
    return op;
  }

  boolean isBuiltIn() {
    return builtIn != null;
  }

  UserOperation user() {
    return Objects.requireNonNull(user);
  }

  /**
   * Null if the operands have to be folded whole.
   *
   * @param scattered whether the result is split among the ranks
   */
  @Nullable Reduction reductionFor(Region operand, boolean scattered) {
    Datatype type = operand.type;
    boolean unsigned = operand.isUnsigned();
    long group = user == null ? 1 : user.groupFor(type, operand.count, scattered);
    if (group == 0) {
      return null;
    }
    Made made = latest;
    if (made == null
        || !made.type.equals(type)
        || made.unsigned != unsigned
        || made.group != group) {
      Reduction reduction =
          builtIn != null ? builtIn.reductionFor(type, unsigned) : user().reduction(type, group);
      made = new Made(type, unsigned, group, commutative ? reduction.commutative() : reduction);
      latest = made;
    }
    return made.reduction;
  }
}
