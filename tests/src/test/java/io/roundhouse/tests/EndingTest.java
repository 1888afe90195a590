package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import io.roundhouse.testkit.LocalCluster;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How real processes end when their program fails, or they run out of something. */
class EndingTest {
  @TempDir Path folder;

  static final class ThrowsWithASendPending {
    static void main() throws Exception {
      try (Roundhouse job = Roundhouse.start()) {
        if (job.world().rank() == 1) {
          var _ = job.world().send(Buffer.of(new int[50_000]), 0, 0);
          throw new IllegalStateException("the real bug");
        }
        Thread.sleep(Duration.ofMinutes(10));
      }
    }
  }

  static final class ExitsBeforeItsReceiverComes {
    static void main() throws Exception {
      try (Roundhouse job = Roundhouse.start()) {
        job.world().barrier().join();
        if (job.world().rank() == 1) {
          var _ = job.world().send(Buffer.of(new int[50_000]), 0, 0);
        } else {
          Thread.sleep(3500);
          System.out.println(
              "got " + job.world().receive(Buffer.of(new int[50_000]), 1, 0).join().count());
        }
      }
      System.exit(0);
    }
  }

  static final class FillsItsHeap {
    static void main() throws Exception {
      try (Roundhouse job = Roundhouse.start()) {
        Communicator world = job.world();
        world.barrier().join();
        Thread.sleep(1);
        List<byte[]> hoard = new ArrayList<>(100_000);
        try {
          while (world.rank() == 0) {
            hoard.add(new byte[1000]);
          }
          for (int i = 0; i < 200; i++) {
            var _ = world.send(Buffer.of(new byte[4000]), 0, 0);
            Thread.sleep(10);
          }
        } catch (OutOfMemoryError full) {
          Thread.sleep(1000);
        }
        int held = hoard.size();
        hoard.clear();
        System.out.println("held " + held);
        world.barrier().handle((_, _) -> 0).join();
      }
      System.out.println("ended");
    }
  }

  static final class UsesTooManyFiles {
    static void main() {
      Config withFiles = ConfigFactory.parseString("roundhouse.transports = shm");
      LocalCluster.of(2).withConfig(withFiles).run(world -> world.barrier().join());
      int before = new File("/proc/self/fd").list().length;
      try {
        LocalCluster.of(12)
            .withConfig(withFiles)
            .run(
                world ->
                    world.alltoall(Buffer.of(new int[12_000]), Buffer.of(new int[12_000])).join());
      } catch (RoundhouseException e) {
        System.out.println(e.getMessage());
      }
      long start = System.nanoTime();
      while (new File("/proc/self/fd").list().length > before && System.nanoTime() - start < 30e9) {
        LockSupport.parkNanos(50_000_000);
      }
      System.out.println("left open: " + (new File("/proc/self/fd").list().length - before));
    }
  }

  private Launch.Result run(Class<?> program, String option) throws Exception {
    return Launch.run(
        folder, "run", "-n", "2", option, "-cp", Launch.TEST_CLASSES, program.getName());
  }

  @Test
  void anExceptionIsNotHiddenByASendThatWaits() throws Exception {
    assertThat(
            run(ThrowsWithASendPending.class, "-Droundhouse.timeouts.close=0").assertExit(1).err())
        .contains("the real bug");
  }

  @Test
  void aRankThatExitsInOrderStillDeliversItsSends() throws Exception {
    assertThat(
            run(ExitsBeforeItsReceiverComes.class, "-Droundhouse.timeouts.close=0")
                .assertExit(0)
                .out())
        .contains("got 50000");
  }

  @Test
  void aFullHeapHangsNoRank() throws Exception {
    assertThat(run(FillsItsHeap.class, "-J-Xmx48m").assertExit(0).out())
        .contains("[0] ended", "[1] ended");
  }

  @Test
  void aClusterThatRunsOutOfDescriptorsSaysSoAndGivesThemBack() throws Exception {
    String java = ProcessHandle.current().info().command().orElseThrow();
    try (Launch launch =
        new Launch(
            Path.of("/bin/sh"),
            folder,
            "-c",
            "ulimit -n 400 && exec \"$@\"",
            "sh",
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            UsesTooManyFiles.class.getName())) {
      Launch.Result result = launch.result().assertExit(0);
      assertThat(result.out()).contains("left open: 0");
      assertThat(result.out() + result.err())
          .contains("this process may have 400", "ulimit -n")
          .doesNotContain("NoClassDefFoundError");
    }
  }
}
