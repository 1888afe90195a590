package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("large")
class BackPressureTest {
  @Test
  void aMillionSendsToALateReceiverArriveInOrderInASmallHeap(@TempDir Path folder)
      throws Exception {
    var result =
        Launch.run(
            folder,
            "run",
            "-J-Xmx256m",
            "-cp",
            Launch.TEST_CLASSES,
            Flood.class.getName(),
            "1000000");
    assertThat(result.assertExit(0).out()).contains("1000000 in order");
  }

  /** Rank 1 receives nothing until rank 0 has used up its credit. */
  static final class Flood {
    private static final int CREDIT = 250_000;

    static void main(String[] arguments) {
      int messages = Integer.parseInt(arguments[0]);
      try (Roundhouse job = Roundhouse.start()) {
        if (job.world().rank() == 0) {
          send(job.world(), messages);
        } else {
          receive(job.world(), messages);
        }
      }
    }

    private static void send(Communicator world, int messages) {
      List<Request<Void>> pending = new ArrayList<>();
      for (int i = 0; i < messages; i++) {
        pending.add(world.send(Buffer.of(new int[] {i}), 1, i == CREDIT - 1 ? 1 : 0));
        if (pending.size() == 10_000) {
          Request.all(pending).join();
          pending.clear();
        }
      }
    }

    private static void receive(Communicator world, int messages) {
      world.probe(0, 1).join();
      int[] got = new int[1];
      int inOrder = 0;
      for (int i = 0; i < messages; i++) {
        world.receive(Buffer.of(got), 0, Communicator.ANY_TAG).join();
        inOrder += got[0] == i ? 1 : 0;
      }
      System.out.println(inOrder + " in order");
    }
  }
}
