package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Wiretap.Sign;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lab")
@Tag("guest")
class SoftRoceZeroCopyTest {
  private static final int COUNT = 100_000;
  private static final String SETTINGS =
      "transports = verbs, rails.policy = round-robin, pipeline.largest-chunk = 32KiB";

  private final Forced forced = new Forced(Protocol.ZERO_COPY);

  @Test
  void readsAreStripedOverBothDevicesAndEitherLinkMayGoDown() throws Exception {
    forced.run(
        2,
        SETTINGS,
        world -> {
          try (RegisteredBuffer memory =
              Mirror.allocateCopy(world, Buffer.of(new int[2 * COUNT]))) {
            for (int rail = 0; rail < 2; rail++) {
              exchangeUntilBothDevicesRead(world, memory);
              try {
                exchange(world, memory, 1, "ip link set rail" + rail + " down");
                exchange(world, memory, 2, null);
              } finally {
                command(world, "ip link set rail" + rail + " up");
              }
            }
            exchangeUntilBothDevicesRead(world, memory);
          }
        });
    forced.assertItRanAlone();
    assertThat(forced.count(Sign.CHUNK)).isZero();
  }

  private void exchangeUntilBothDevicesRead(Communicator world, Buffer memory) throws Exception {
    for (int round = 3, fewest = 0; fewest == 0; round++) {
      long[] before = {reads(world, 0), reads(world, 1)};
      exchange(world, memory, round, null);
      boolean both = reads(world, 0) > before[0] && reads(world, 1) > before[1];
      fewest = world.allreduce(both ? 1 : 0, Reduction.MIN).join();
    }
  }

  private long reads(Communicator world, int device) {
    return forced.reads(world.rank(), "rxe" + device);
  }

  /** Rank 0 reads straight into its buffer, and rank 1 through slots into an array. */
  private static void exchange(Communicator world, Buffer memory, int round, String midway)
      throws Exception {
    int peer = 1 - world.rank();
    Buffer data = memory.slice(0, COUNT);
    Buffer into = world.rank() == 0 ? memory.slice(COUNT, COUNT) : Buffer.of(new int[COUNT]);
    data.segment().copyFrom(Buffer.of(pattern(COUNT, 2 * round + peer)).segment());
    int[] expected = pattern(COUNT, 2 * round + world.rank());
    Process cut = midway != null && world.rank() == 0 ? start(midway) : null;
    do {
      into.segment().fill((byte) 0);
      Request<Void> sent = world.send(data, peer, 0);
      world.receive(into, peer, 0).join();
      sent.join();
      assertThat(Arrays.mismatch(into.segment().toArray(JAVA_INT), expected)).isEqualTo(-1);
    } while (world.allreduce(cut != null && cut.isAlive() ? 1 : 0, Reduction.MAX).join() == 1);
    if (cut != null) {
      assertThat(cut.waitFor()).as(midway).isZero();
    }
  }

  private static void command(Communicator world, String command) throws Exception {
    if (world.rank() == 0) {
      assertThat(start(command).waitFor()).as(command).isZero();
    }
  }

  private static Process start(String command) throws Exception {
    return new ProcessBuilder("sh", "-c", command).inheritIO().start();
  }
}
