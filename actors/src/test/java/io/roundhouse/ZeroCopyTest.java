package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.Wiretap.Sign.CHUNK;
import static io.roundhouse.Wiretap.Sign.LEASE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ZeroCopyTest {
  private static final int LARGE = 50_003;

  private final Forced forced = new Forced(Protocol.DEFAULT);

  private static RegisteredBuffer allocated(Communicator world, int[] data) {
    return Mirror.allocateCopy(world, Buffer.of(data));
  }

  private static int[] contents(Buffer buffer) {
    return buffer.segment().toArray(JAVA_INT);
  }

  @Test
  void everyKindOfReceiveReadsASliceAndNothingIsStaged() throws Exception {
    forced.run(
        2,
        world -> {
          int[] shifted = new int[LARGE + 3];
          System.arraycopy(pattern(LARGE, world.rank()), 0, shifted, 3, LARGE);
          try (RegisteredBuffer whole = allocated(world, shifted)) {
            for (int peer : new int[] {1 - world.rank(), world.rank()}) {
              for (int stride = 1; stride <= 2; stride++) {
                int[] room = new int[2 * LARGE + 1];
                try (RegisteredBuffer into = allocated(world, room)) {
                  exchange(world, whole.slice(3, LARGE), into, stride, peer);
                }
                exchange(world, whole.slice(3, LARGE), Buffer.of(room), stride, peer);
              }
            }
          }
        });
    assertThat(forced.count(LEASE)).isEqualTo(8);
    assertThat(forced.count(CHUNK)).isZero();
  }

  private static void exchange(Communicator world, Buffer data, Buffer room, int stride, int peer) {
    Buffer into = stride == 1 ? room.slice(1, LARGE) : room.strided(1, LARGE, 1, stride);
    Request<Status> received = world.receive(into, peer, 0);
    world.barrier().join();
    world.send(data, peer, 0).join();
    received.join();
    int[] sent = pattern(LARGE, peer);
    int[] expected = new int[(int) room.count()];
    for (int i = 0; i < LARGE; i++) {
      expected[1 + i * stride] = sent[i];
    }
    assertThat(contents(room)).isEqualTo(expected);
  }

  @Test
  void aReducingReceiveReadsIt() throws Exception {
    forced.run(
        2,
        "collectives.allreduce.algorithm = ring",
        world -> {
          try (RegisteredBuffer sums = allocated(world, pattern(LARGE, world.rank()))) {
            world.allreduce(sums, Reduction.SUM).join();
            assertThat(contents(sums)).isEqualTo(CollectivesTest.sumOfPatterns(LARGE, 2));
          }
        });
    forced.assertSeen(LEASE);
    assertThat(forced.count(CHUNK)).isZero();
  }

  @Test
  void aLinkThatCannotReadStagesIt() throws Exception {
    Clusters.runScoped(
        Intercepted.shm((_, method, real) -> method.equals("reads") ? null : real.call()),
        2,
        "transports = shm",
        world -> {
          int peer = 1 - world.rank();
          int[] room = new int[LARGE + 1];
          try (RegisteredBuffer data = allocated(world, pattern(LARGE, world.rank()));
              RegisteredBuffer into = allocated(world, room)) {
            exchange(world, data, into, 1, peer);
            exchange(world, data, Buffer.of(room), 1, peer);
          }
        });
  }

  @Test
  void aBufferThatIsClosedWhileLentIsNotReused() throws Exception {
    forced.run(
        2,
        world -> {
          if (world.rank() == 0) {
            Request<Void> sent;
            try (RegisteredBuffer data = allocated(world, pattern(LARGE, 1))) {
              sent = world.send(data, 1, 0);
              world.barrier().join();
            }
            try (var _ = allocated(world, pattern(LARGE, 2))) {
              world.barrier().join();
              sent.join();
            }
          } else {
            world.probe(0, 0).join();
            world.barrier().join();
            world.barrier().join();
            int[] into = new int[LARGE];
            world.receive(Buffer.of(into), 0, 0).join();
            assertThat(into).isEqualTo(pattern(LARGE, 1));
          }
        });
    assertThat(forced.count(LEASE)).isEqualTo(1);
  }

  @Test
  void closingAReceiveBufferGivesAnErrorOrComesTooLate() throws Exception {
    forced.run(
        2,
        world -> {
          try (RegisteredBuffer data = allocated(world, pattern(LARGE, 1))) {
            for (int round = 0; round < 10; round++) {
              if (world.rank() == 0) {
                world.barrier().join();
                world.send(data, 1, 0).join();
              } else {
                closeUnderReceive(world, round % 2 == 0);
              }
            }
          }
        });
    assertThat(forced.count(LEASE)).isEqualTo(10);
  }

  private static void closeUnderReceive(Communicator world, boolean beforeTheSend) {
    RegisteredBuffer into = allocated(world, new int[LARGE]);
    Request<Status> received = world.receive(into, 0, 0);
    if (beforeTheSend) {
      into.close();
    }
    world.barrier().join();
    into.close();
    try {
      assertThat(received.join().count()).isEqualTo(LARGE);
      assertThat(beforeTheSend).as("a receive into a closed buffer succeeded").isFalse();
    } catch (RoundhouseException e) {
      assertThat(e).hasMessageFindingMatch("could not be written|the buffer was closed");
    }
  }

  @Test
  void aClosingRankStillLendsAndItsBuffersOutliveTheJob() throws Exception {
    List<RegisteredBuffer> buffers = new CopyOnWriteArrayList<>();
    List<Request<?>> unmatched = new CopyOnWriteArrayList<>();
    forced.run(
        2,
        world -> {
          RegisteredBuffer data = allocated(world, pattern(LARGE, world.rank() == 0 ? 1 : 0));
          buffers.add(data);
          if (world.rank() == 0) {
            var _ = world.send(data, 1, 0);
            unmatched.add(world.send(data, 1, 1));
            return;
          }
          assertThatThrownBy(world.receive(Buffer.empty(), 0, 2)::join)
              .hasMessageContaining("rank 0 has closed");
          world.receive(data, 0, 0).join();
          unmatched.add(world.receive(data, Communicator.ANY_SOURCE, 3));
        });
    assertThat(forced.count(LEASE)).isEqualTo(2);
    for (Request<?> request : unmatched) {
      assertThatThrownBy(request::join).hasMessageContaining("closed");
    }
    for (RegisteredBuffer buffer : buffers) {
      assertThat(contents(buffer)).isEqualTo(pattern(LARGE, 1));
      buffer.segment().fill((byte) 1);
      buffer.close();
    }
  }

  @Tag("host")
  @Test
  void allocatingAndClosingLeavesNoFilesOrMappings() throws Exception {
    int rounds = 60;
    forced.run(
        2,
        world -> {
          lendFreshBuffers(world, 3);
          long before = sharedFilesAndMappings();
          lendFreshBuffers(world, rounds);
          assertThat(sharedFilesAndMappings() - before).isLessThan(rounds / 4);
        });
    assertThat(forced.count(LEASE)).isEqualTo(2L * (3 + rounds));
  }

  private static void lendFreshBuffers(Communicator world, int rounds) {
    for (int round = 0; round < rounds; round++) {
      try (RegisteredBuffer data = allocated(world, pattern(LARGE, round))) {
        int[] into = new int[LARGE];
        Request<Void> sent = world.send(data, 1 - world.rank(), 0);
        world.receive(Buffer.of(into), 1 - world.rank(), 0).join();
        sent.join();
        assertThat(into).isEqualTo(pattern(LARGE, round));
      }
    }
    world.barrier().join();
  }

  private static long sharedFilesAndMappings() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"));
        Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
      return files.count() + mappings.filter(line -> line.contains("memfd:")).count();
    }
  }
}
