package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.testkit.LocalCluster;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

final class Ranks {
  private Ranks() {}

  static void run(int size, Consumer<Intracomm> program) {
    LocalCluster.of(size).run(world -> program.accept(Intracomm.of(world)));
  }

  static IntBuffer direct(int... values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }

  static int[] contents(IntBuffer buffer) {
    return IntStream.range(0, buffer.capacity()).map(buffer::get).toArray();
  }

  static void assertRefused(int errorClass, String words, Runnable call) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> assertThat(List.of(e.getErrorClass(), e.getErrorCode())).containsOnly(errorClass));
  }
}
