package programs.mpj;

import java.util.Arrays;
import java.util.Objects;
import mpi.MPIException;

/** These programs are also compiled against MPJ Express, with no test library. */
final class Checks {
  private Checks() {}

  static void same(Object actual, Object expected) {
    if (!Objects.deepEquals(actual, expected)) {
      throw new AssertionError(
          Arrays.deepToString(new Object[] {actual})
              + " is not "
              + Arrays.deepToString(new Object[] {expected}));
    }
  }

  static void holds(int[] actual, int... expected) {
    same(actual, expected);
  }

  static void refused(String words, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      if (!e.getMessage().contains(words)) {
        throw new AssertionError("the message lacks \"" + words + "\"", e);
      }
      return;
    }
    throw new AssertionError("nothing was thrown about " + words);
  }
}
