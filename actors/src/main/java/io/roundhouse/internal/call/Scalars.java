package io.roundhouse.internal.call;

import io.roundhouse.ElementType;
import io.roundhouse.Request;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Scratch;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.Elements;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.transport.CompiledAlone;
import java.util.Objects;

/**
 * An allreduce of one number, which lies in its collective actor's memory and not in arrays of its
 * own.
 */
public final class Scalars<T> extends Run<T> {
  private static final ElementType[] TYPES = ElementType.values();

  /** Stand-ins for the input and the output of each type, while the call is planned. */
  private static final Span[] MODELS = new Span[2 * TYPES.length];

  static {
    for (int i = 0; i < MODELS.length; i++) {
      MODELS[i] = Contiguous.allocate(TYPES[i / 2], TYPES[i / 2].bytes());
    }
  }

  private final long bits;

  private Scalars(
      Context context, Routine routine, Span input, Span output, Arithmetic op, long bits) {
    super(context, routine, input, output, op.combiner(routine.type(), routine.repeatsWork()));
    this.bits = bits;
  }

  /** {@code T} is the type's box. */
  @CompiledAlone
  public static <T> Request<T> allreduce(
      Members members, ElementType type, long bits, Arithmetic op) {
    Span input = MODELS[2 * type.ordinal()];
    Span output = MODELS[2 * type.ordinal() + 1];
    Routine routine =
        Objects.requireNonNull(members.routines.find(Operation.ALLREDUCE, input, output, op, 0));
    return members.start(new Scalars<>(members.context, routine, input, output, op, bits));
  }

  @Override
  public void onStart(Scratch memory) {
    Contiguous cell = memory.cell(routine.type(), 0);
    Elements.store(routine.type(), Objects.requireNonNull(cell.array()), 0, bits);
    input = cell;
    output = memory.cell(routine.type(), 1);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T result() {
    Object array = Objects.requireNonNull(((Contiguous) output).array());
    if (array instanceof double[] value) {
      return (T) Double.valueOf(value[0]);
    } else if (array instanceof long[] value) {
      return (T) Long.valueOf(value[0]);
    } else if (array instanceof int[] value) {
      return (T) Integer.valueOf(value[0]);
    }
    return (T) Float.valueOf(((float[]) array)[0]);
  }
}
