package mpi;

import io.roundhouse.Reduction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Calls a program's function on operands that are laid out as its datatype says. */
final class UserOperation {
  /** The most that a Roundhouse reduction combines as one. */
  private static final int MOST_GROUP_BYTES = 4096;

  private interface Call {
    void apply(Object in, Object inOut, int count, Datatype type);
  }

  private final Call call;

  /** MPJ Express passes typed arrays, and never splits a vector. Its programs rely on both. */
  private final boolean isMpj;

  UserOperation(UserFunction function) {
    Objects.requireNonNull(function, "function");
    call = (in, inOut, count, type) -> function.call(inOrder(in), inOrder(inOut), count, type);
    isMpj = false;
  }

  UserOperation(User_function function) {
    Objects.requireNonNull(function, "function");
    call = (in, inOut, count, type) -> function.Call(in, 0, inOut, 0, count, type);
    isMpj = true;
  }

  /** How many items a Roundhouse reduction may combine at a time, or 0 if it cannot be used. */
  long groupFor(Datatype type, long count, boolean scattered) {
    long itemBytes = type.layout().size();
    long group = isMpj ? Math.max(1, count) : 1;
    boolean fits = itemBytes > 0 && group * itemBytes <= MOST_GROUP_BYTES;
    return fits && type.layout().kind() != Basic.OBJECT && !(isMpj && scattered) ? group : 0;
  }

  Reduction reduction(Datatype type, long group) {
    Layout layout = type.layout();
    return Reduction.of(
        "user operation",
        layout.kind().wire,
        (int) layout.kind().elementsIn(group * layout.size()),
        (left, right, result) ->
            combine(left, right, result, result.byteSize() / layout.size(), type));
  }

  /** The operands and the result are stores of packed elements. */
  void combine(Object left, Object right, Object result, long count, Datatype type) {
    Layout layout = type.layout();
    if (layout.data().lower() < 0 || layout.extent() < 0) {
      throw new MPIException(
          MPI.ERR_TYPE, "A user operation cannot take a datatype with negative displacements");
    }
    Basic kind = isMpj ? layout.kind() : Basic.BYTE;
    long bytes =
        count == 0
            ? 0
            : (count - 1) * layout.extent() + Math.max(layout.extent(), layout.data().upper());
    Object in = kind.newArray(bytes);
    Object inOut = kind.newArray(bytes);
    // The program may have freed the type since the call.
    Region second = new Region(Memory.of(inOut, kind), count, type);
    new Region(Memory.of(in, kind), count, type).unpack(left, 0, second.bytes());
    second.unpack(right, 0, second.bytes());
    call.apply(in, inOut, (int) count, type);
    second.packInto(result, 0);
  }

  private static ByteBuffer inOrder(Object bytes) {
    return ByteBuffer.wrap((byte[]) bytes).order(ByteOrder.nativeOrder());
  }
}
