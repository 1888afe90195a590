package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.schedules.Operation;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("large")
class ScaleTest {
  @Test
  void aMillionSendsToALateReceiverArriveInOrder() {
    int messages = 1_000_000;
    Clusters.of(2)
        .run(
            world -> {
              List<Request<Void>> pending = new ArrayList<>();
              for (int i = 0; i < messages && world.rank() == 0; i++) {
                pending.add(world.send(Buffer.of(new int[] {i}), 1, i == 200_000 ? 1 : 0));
                if (pending.size() == 10_000) {
                  Request.all(pending).join();
                  pending.clear();
                }
              }
              if (world.rank() == 1) {
                world.probe(0, 1).join();
                int[] got = new int[1];
                int inOrder = 0;
                for (int i = 0; i < messages; i++) {
                  world.receive(Buffer.of(got), 0, Communicator.ANY_TAG).join();
                  inOrder += got[0] == i ? 1 : 0;
                }
                assertThat(inOrder).isEqualTo(messages);
              }
            });
  }

  @Test
  void twoHundredClustersLeaveNoDescriptorThreadOrMapping() throws Exception {
    Clusters.of(2).run(world -> world.barrier().join());
    int descriptors = openDescriptors();
    for (int i = 0; i < 200; i++) {
      Clusters.of(2, i % 2 == 0 ? "" : "transports = tcp").run(world -> world.barrier().join());
    }
    assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors);
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("memfd:roundhouse");
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().matches("(roundhouse|rank)-.*")) {
        // Akka's timer ends a moment after its system.
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
  }

  @Test
  void aClusterOf128RanksReducesAndExchanges() {
    Clusters.of(128)
        .run(
            world -> {
              Case.run(world, new Spec(Operation.ALLREDUCE, 2000, 0, false, true));
              Case.run(world, new Spec(Operation.ALLTOALL, 4, 0, false, true));
            });
  }

  private static int openDescriptors() {
    return new File("/proc/self/fd").list().length;
  }
}
