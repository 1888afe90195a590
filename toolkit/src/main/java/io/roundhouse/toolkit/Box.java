package io.roundhouse.toolkit;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some of a rank's cells, in the coordinates that {@link Domain#index} takes. Boxes with the same
 * corners are equal.
 *
 * @param from the first cell along each axis
 * @param to one past the last cell along each axis
 */
@SuppressWarnings("ArrayRecordComponent") // A domain hands out new arrays each time.
public record Box(int[] from, int[] to) {
  /** Refuses corners that differ in their number of axes. */
  public Box {
    if (from.length != to.length) {
      throw new IllegalArgumentException(
          "A box cannot reach from " + Arrays.toString(from) + " to " + Arrays.toString(to));
    }
  }

  /** {@return whether it has no cell} */
  public boolean isEmpty() {
    for (int axis = 0; axis < from.length; axis++) {
      if (from[axis] >= to[axis]) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Box box && Arrays.equals(from, box.from) && Arrays.equals(to, box.to);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(from) + Arrays.hashCode(to);
  }

  @Override
  public String toString() {
    return "Box[from " + Arrays.toString(from) + " to " + Arrays.toString(to) + "]";
  }
}
