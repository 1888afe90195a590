package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.testkit.LocalCluster;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks of one JVM, which read each other's buffers where they lie. */
class LendingTest {
  private static final int LARGE = 150_000;

  private static LocalCluster threads(int ranks, String settings) {
    return Clusters.of(ranks, "transports = in-process\n" + settings);
  }

  private static List<Buffer> everyKind(Communicator world, int count) {
    return List.of(
        Buffer.of(new int[count]),
        Buffer.of(new int[count + 3]).slice(3, count),
        Buffer.of(new int[3 * count]).strided(1, count, 1, 3),
        Buffer.of(new int[2 * count]).strided(0, count / 100, 100, 200),
        Buffer.of(new int[count / 50][50]),
        Buffer.concat(List.of(Buffer.of(new int[7]), Buffer.of(IntBuffer.allocate(count - 7)))),
        Buffer.of(Arena.ofAuto().allocate(JAVA_INT, count), ElementType.INT),
        RegisteredBuffer.allocate(world.members.job.allocator(), ElementType.INT, count));
  }

  private static Buffer filled(Buffer buffer, int[] values) {
    buffer.span.write(0, MemorySegment.ofArray(values), 0, buffer.span.bytes());
    return buffer;
  }

  private static int[] valuesOf(Buffer buffer) {
    int[] values = new int[(int) buffer.count()];
    buffer.span.read(0, MemorySegment.ofArray(values), 0, buffer.span.bytes());
    return values;
  }

  private static long total(Communicator world, Counters.Kind kind) {
    return world.members.job.usedRails((_, counters) -> counters.get(kind)).getFirst();
  }

  @Test
  void everyKindOfBufferIsReadIntoEveryKindWithoutAChunk() {
    threads(2, "")
        .run(
            world -> {
              List<Buffer> kinds = everyKind(world, LARGE);
              int round = 0;
              for (Buffer from : kinds) {
                for (Buffer into : kinds) {
                  int[] values = pattern(LARGE, round++);
                  if (world.rank() == 0) {
                    world.send(filled(from, values), 1, 0).join();
                  } else {
                    world.receive(into, 0, 0).join();
                    assertThat(valuesOf(into)).isEqualTo(values);
                  }
                }
              }
              assertThat(
                      total(
                          world,
                          world.rank() == 0
                              ? Counters.Kind.BYTES_SENT
                              : Counters.Kind.BYTES_RECEIVED))
                  .isEqualTo(4L * LARGE * round);
              assertThat(total(world, Counters.Kind.CHUNKS_SENT)).isZero();
            });
  }

  @ParameterizedTest
  @CsvSource({"2, true", "3, true", "3, false"})
  void soItIsInCollectives(int ranks, boolean onBoard) {
    int[] sums = new int[LARGE];
    for (int rank = 0; rank < ranks; rank++) {
      int[] part = pattern(LARGE, rank);
      Arrays.setAll(sums, i -> sums[i] + part[i]);
    }
    threads(ranks, onBoard ? BoardTest.FORCED : "limits.boards = 0")
        .run(
            world -> {
              List<Buffer> inputs = everyKind(world, LARGE);
              List<Buffer> outputs = everyKind(world, LARGE);
              for (int kind = 0; kind < inputs.size(); kind++) {
                Buffer input =
                    filled(
                        inputs.get((kind + world.rank()) % inputs.size()),
                        pattern(LARGE, world.rank()));
                Buffer output = outputs.get(kind);
                world.allreduce(input, output, Reduction.SUM).join();
                assertThat(valuesOf(output)).isEqualTo(sums);
                world.broadcast(world.rank() == 1 ? input : output, 1).join();
                assertThat(valuesOf(output))
                    .isEqualTo(world.rank() == 1 ? sums : pattern(LARGE, 1));
                world.allreduce(input, Reduction.SUM).join();
                assertThat(valuesOf(input)).isEqualTo(sums);
              }
              assertThat(total(world, Counters.Kind.CHUNKS_SENT)).isZero();
            });
  }

  @Test
  void aSendThatTimesOutWhileItIsReadArrivesWholeOrNotAtAll() {
    int count = 2_000_000;
    int[] values = pattern(count, 1);
    threads(2, "")
        .run(
            world -> {
              int[] data = new int[count];
              for (int round = 1; round <= 30; round++) {
                System.arraycopy(values, 0, data, 0, count);
                world.barrier().join();
                boolean succeeded;
                if (world.rank() == 0) {
                  succeeded =
                      endsWell(
                          world
                              .send(Buffer.of(data), 1, round)
                              .orTimeout(Duration.ofNanos(100_000L * round)));
                  Arrays.fill(data, -1);
                } else {
                  succeeded =
                      endsWell(
                          world
                              .receive(Buffer.of(data), 0, round)
                              .orTimeout(Duration.ofMillis(40)));
                  assertThat(Arrays.equals(data, values))
                      .as("nothing was read after the send's end")
                      .isTrue();
                }
                int receiveAlone =
                    world.allreduce(succeeded == (world.rank() == 1) ? 1 : 0, Reduction.MIN).join();
                assertThat(receiveAlone).as("the receive of a failed send succeeded").isZero();
              }
            });
  }

  private static boolean endsWell(Request<?> request) {
    return request.handle((_, failure) -> failure == null).toCompletableFuture().join();
  }

  @RepeatedTest(10)
  void aLenderThatHasDiedIsNamedAsFailed() {
    CountDownLatch dead = new CountDownLatch(1);
    threads(2, "")
        .run(
            world -> {
              if (world.rank() == 0) {
                Request<Void> sent = world.send(Buffer.of(new int[LARGE]), 1, 0);
                world.barrier().join();
                ((Promise<?>) sent).whenEnded(dead::countDown);
                world.receive(1, 1).join();
                RecoveryTest.die(world);
              } else {
                world.barrier().join();
                world.send(Buffer.empty(), 0, 1).join();
                dead.await();
                assertThatThrownBy(world.receive(Buffer.of(new int[LARGE]), 0, 0)::join)
                    .isInstanceOf(RankFailedException.class);
              }
            });
  }

  @Test
  void aBufferThatCannotBeReadFailsItsSendWithTheCause(@TempDir Path folder) {
    threads(2, "")
        .run(
            world -> {
              if (world.rank() == 1) {
                for (int i = 0; i < 2; i++) {
                  assertThatThrownBy(world.receive(Buffer.of(new byte[4 * LARGE]), 0, 0)::join)
                      .hasMessageContaining("matching send has failed");
                }
              } else {
                try (FileChannel file =
                    FileChannel.open(
                        folder.resolve("data"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
                  Buffer freed;
                  try (Arena arena = Arena.ofShared()) {
                    freed = Buffer.of(arena.allocate(LARGE), ElementType.BYTE);
                  }
                  assertThatThrownBy(world.send(freed, 1, 0)::join)
                      .hasCauseInstanceOf(IllegalStateException.class);
                  Buffer cut = Buffer.of(file.map(FileChannel.MapMode.READ_WRITE, 0, LARGE));
                  file.truncate(0);
                  assertThatThrownBy(world.send(cut, 1, 0)::join)
                      .hasCauseInstanceOf(InternalError.class);
                }
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }

  @Test
  void aCollectiveWhoseBufferCannotBeReadFailsOnAllRanks() {
    for (String settings : List.of(BoardTest.FORCED, "limits.boards = 0")) {
      threads(3, settings)
          .run(
              world -> {
                Buffer freed;
                try (Arena arena = Arena.ofShared()) {
                  freed = Buffer.of(arena.allocate(JAVA_INT, LARGE), ElementType.INT);
                }
                assertThatThrownBy(
                        world.broadcast(world.rank() == 0 ? freed : Buffer.of(new int[LARGE]), 0)
                            ::join)
                    .hasMessageContaining("could not be read");
                assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(3);
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"00111", "01010", "00012"})
  void inAMixedJobEachPairHasItsOwnTransport(String jvms) throws Exception {
    Clusters.runInJvms(
        ScopedValue.where(Startup.FIRST_SEQUENCE, 0L),
        jvms.chars().boxed().toList(),
        BoardTest.FORCED,
        world -> {
          MixedTrafficTest.mix(world, 3, 40);
          boolean hasMates =
              jvms.chars().filter(jvm -> jvm == jvms.charAt(world.rank())).count() > 1;
          assertThat(world.members.job.usedRails((rail, _) -> rail.transport()))
              .isEqualTo(hasMates ? List.of("in-process", "shm") : List.of("shm"));
        });
  }
}
