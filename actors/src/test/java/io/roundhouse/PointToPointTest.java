package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.Communicator.ANY_SOURCE;
import static io.roundhouse.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@MethodSource("io.roundhouse.Protocol#forMessages")
class PointToPointTest {
  private static final int LARGE = 100_003;
  private static final int[] COUNTS = {0, 1, 63, 64, 65, 2047, 2048, 2049, 4097, 32_769, LARGE};

  private final Forced forced;

  PointToPointTest(Protocol protocol) {
    forced = new Forced(protocol);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", Clusters.TINY + "pipeline.largest-chunk = 9KiB, progress.lend-threads = off"})
  void everySizeArrivesWholeWhetherItsReceiveComesFirstOrLast(String settings) throws Exception {
    forced.run(
        2,
        settings,
        world -> {
          for (int peer : new int[] {1 - world.rank(), world.rank()}) {
            for (int count : COUNTS) {
              exchange(world, peer, count, true);
              exchange(world, peer, count, false);
            }
          }
        });
    forced.assertItRanAlone();
  }

  private static void exchange(Communicator world, int peer, int count, boolean receiveFirst) {
    int[] guarded = new int[count + 4];
    Mirror room = Mirror.of(world, Buffer.of(guarded));
    Mirror data = Mirror.of(world, Buffer.of(pattern(count, world.rank())));
    Buffer into = room.buffer().slice(1, count + 2);
    Request<Status> received = receiveFirst ? world.receive(into, peer, 7) : null;
    world.barrier().join();
    Request<Void> sent = world.send(data.buffer(), peer, 7);
    if (received == null) {
      assertThat(world.probe(peer, 7).join()).isEqualTo(new Status(peer, 7, count));
      received = world.receive(into, peer, 7);
    }
    assertThat(received.join()).isEqualTo(new Status(peer, 7, count));
    sent.join();
    data.finish();
    room.finish();
    int[] expected = new int[count + 4];
    System.arraycopy(pattern(count, peer), 0, expected, 1, count);
    assertThat(guarded).isEqualTo(expected);
  }

  @Test
  void smallAndLargeMessagesOfAPairKeepTheirOrder() throws Exception {
    forced.run(
        3,
        Clusters.TINY,
        world -> {
          int messages = 200;
          if (world.rank() > 0) {
            List<Request<Void>> sends = new ArrayList<>();
            for (int i = 0; i < messages; i++) {
              sends.add(world.send(Mirror.source(world, pattern(countOf(i), i)), 0, i % 5));
            }
            Request.all(sends).join();
            return;
          }
          int[] next = new int[3];
          int[] into = new int[2000];
          for (int i = 0; i < 2 * messages; i++) {
            Status status = world.receive(Buffer.of(into), ANY_SOURCE, ANY_TAG).join();
            int index = next[status.source()]++;
            assertThat(status.tag()).isEqualTo(index % 5);
            assertThat(Arrays.copyOf(into, (int) status.count()))
                .isEqualTo(pattern(countOf(index), index));
          }
        });
  }

  private static int countOf(int message) {
    return message % 3 == 0 ? 1500 + message : message % 60;
  }

  @Test
  void aMessageTakesTheOldestMatchingReceiveAndTagsSelect() throws Exception {
    forced.run(
        2,
        world -> {
          int[] got = new int[4];
          Buffer into = Buffer.of(got);
          List<Request<Status>> receives =
              world.rank() == 1
                  ? List.of()
                  : List.of(
                      world.receive(into.slice(0, 1), 1, 9),
                      world.receive(into.slice(1, 1), ANY_SOURCE, 4),
                      world.receive(into.slice(2, 1), 1, ANY_TAG),
                      world.receive(into.slice(3, 1), 1, 4));
          world.barrier().join();
          if (world.rank() == 1) {
            int[] tags = {4, 4, 4, 9};
            for (int i = 0; i < tags.length; i++) {
              world.send(Buffer.of(new int[] {10 + i}), 0, tags[i]).join();
            }
          } else {
            Request.all(receives).join();
            assertThat(got).containsExactly(13, 10, 11, 12);
          }
        });
  }

  @Test
  void aMessageThatDoesNotFitFailsItsReceiveAndNothingElse() throws Exception {
    forced.run(
        2,
        world -> {
          for (int peer : new int[] {1 - world.rank(), world.rank()}) {
            for (int count : new int[] {10, LARGE}) {
              Buffer data = Mirror.source(world, pattern(count, 0));
              Request<Void> sends =
                  Request.all(
                      List.of(
                          world.send(data, peer, 1),
                          world.send(data, peer, 1),
                          world.send(data, peer, 1)));
              int[] tooShort = new int[count - 1];
              assertThatThrownBy(world.receive(Buffer.of(tooShort), peer, 1)::join)
                  .isInstanceOf(TruncatedMessageException.class)
                  .hasMessageContainingAll(
                      "receive(source " + peer + ", tag 1)",
                      count + " INT",
                      "holds " + (count - 1));
              assertThat(tooShort).isEqualTo(new int[count - 1]);
              assertThatThrownBy(world.receive(Buffer.of(new float[count]), peer, 1)::join)
                  .hasMessageContaining("type is FLOAT");
              assertThat(world.receive(Buffer.of(new int[count]), peer, 1).join().count())
                  .isEqualTo(count);
              sends.join();
            }
          }
        });
  }

  @Test
  void stridedAndNativeBuffersMix() throws Exception {
    forced.run(
        2,
        Clusters.TINY,
        world -> {
          for (int blocks : new int[] {5, 3001}) {
            try (Arena arena = Arena.ofShared()) {
              MemorySegment memory = arena.allocate(ValueLayout.JAVA_INT, 6L * blocks);
              Buffer into = Buffer.of(memory, ElementType.INT).strided(1, 3L * blocks, 1, 2);
              int[] matrix = pattern(7 * blocks, 3);
              Request<Status> received = world.receive(into, 1 - world.rank(), 0);
              world
                  .send(Mirror.source(world, matrix).strided(2, blocks, 3, 7), 1 - world.rank(), 0)
                  .join();
              received.join();
              int[] expected = new int[6 * blocks];
              for (int i = 0; i < 3 * blocks; i++) {
                expected[1 + 2 * i] = matrix[2 + i / 3 * 7 + i % 3];
              }
              assertThat(memory.toArray(ValueLayout.JAVA_INT)).isEqualTo(expected);
            }
          }
        });
  }

  @Test
  void aClosedArenaFailsItsRequestAndLeavesTheLinkUsable() throws Exception {
    forced.run(
        2,
        world -> {
          Buffer freed;
          try (Arena arena = Arena.ofShared()) {
            freed = Buffer.of(arena.allocate(ValueLayout.JAVA_INT, LARGE), ElementType.INT);
          }
          int[] into = new int[LARGE];
          if (world.rank() == 0) {
            assertThatThrownBy(world.send(freed.slice(0, 4), 1, 0)::join)
                .hasMessageContaining("could not be read");
            assertThatThrownBy(world.send(freed, 1, 0)::join)
                .hasCauseInstanceOf(IllegalStateException.class);
            world.send(Buffer.of(into), 1, 0).join();
            world.send(Mirror.source(world, pattern(LARGE, 1)), 1, 0).join();
          } else {
            assertThatThrownBy(world.receive(Buffer.of(into), 0, 0)::join)
                .hasMessageContaining("matching send has failed");
            assertThatThrownBy(world.receive(freed, 0, 0)::join)
                .hasMessageContaining("could not be written");
            world.receive(Buffer.of(into), 0, 0).join();
            assertThat(into).isEqualTo(pattern(LARGE, 1));
          }
        });
  }

  @Test
  void aFullPayloadStoreDoesNotBlockTheMessageThatIsWanted() throws Exception {
    forced.run(
        2,
        "messages.unexpected-payload = 16KiB",
        world -> {
          int messages = 100;
          if (world.rank() == 0) {
            List<Request<Void>> sends = new ArrayList<>();
            for (int tag = 0; tag < messages; tag++) {
              sends.add(world.send(Mirror.source(world, pattern(256, tag)), 1, tag));
            }
            sends.getLast().join();
            assertThat(sends.get(messages / 2).isDone()).isFalse();
            world.barrier().join();
            Request.all(sends).join();
            return;
          }
          int[] into = new int[256];
          for (int tag = messages - 1; tag >= 0; tag--) {
            world.receive(Buffer.of(into), 0, tag).join();
            assertThat(into).isEqualTo(pattern(256, tag));
            if (tag == messages - 1) {
              world.barrier().join();
            }
          }
        });
  }

  @Test
  void pastTheEnvelopeLimitSendsWaitButCollectivesGoOn() throws Exception {
    forced.run(
        2,
        "messages.unexpected-envelopes = 16",
        world -> {
          List<Request<Void>> sends = new ArrayList<>();
          for (int i = 0; i < 100; i++) {
            sends.add(world.send(Buffer.of(new int[] {i}), 1 - world.rank(), 0));
          }
          world.barrier().join();
          assertThat(sends.get(16).isDone()).isFalse();
          world.barrier().join();
          int[] into = new int[1];
          for (int i = 0; i < 100; i++) {
            world.receive(Buffer.of(into), 1 - world.rank(), 0).join();
            assertThat(into[0]).isEqualTo(i);
          }
          Request.all(sends).join();
        });
  }
}
