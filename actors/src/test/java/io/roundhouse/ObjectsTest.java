package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.request.Promise;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectsTest {
  private static final Codec<String> PICKY =
      Codec.of(
          text -> refuse(text, "unwritable").getBytes(StandardCharsets.UTF_8),
          bytes -> refuse(Codec.STRING.decode(bytes), "unreadable"));

  private static String refuse(String text, String word) {
    if (text.equals(word)) {
      throw new ArithmeticException("it is " + word);
    }
    return text;
  }

  @ParameterizedTest
  @CsvSource({"1, 1, shm", "2, 2, tcp", "3, 5, shm", "4, 8, shm", "5, 6, tcp"})
  void hundredsOfPendingCallsMatchAmongBufferCollectives(long seed, int ranks, String transport) {
    Clusters.of(ranks, "transports = " + transport + "\n" + (seed % 2 == 0 ? "" : Clusters.TINY))
        .run(
            world -> {
              SplittableRandom shared = new SplittableRandom(seed);
              List<Runnable> checks = new ArrayList<>();
              for (int call = 0; call < 400; call++) {
                if (shared.nextInt(4) == 0) {
                  int[] sums = Clusters.pattern(shared.nextInt(3000), world.rank());
                  Request<Void> summed = world.allreduce(Buffer.of(sums), Reduction.SUM);
                  checks.add(
                      () -> {
                        summed.join();
                        assertThat(sums)
                            .isEqualTo(CollectivesTest.sumOfPatterns(sums.length, ranks));
                      });
                } else {
                  checks.add(ObjectCase.start(world, shared, 1 << shared.nextInt(16), call)::check);
                }
              }
              Collections.shuffle(checks, new Random(world.rank()));
              checks.forEach(Runnable::run);
            });
  }

  @Test
  void aValueThatCannotBeEncodedLeavesNoRankWaiting() {
    Clusters.of(3)
        .run(
            world -> {
              ObjectCommunicator<String> strings = world.objects(PICKY);
              String mine = world.rank() == 1 ? "unwritable" : "fine";
              for (Request<?> call :
                  List.of(
                      strings.broadcast(mine, 1),
                      strings.allgather(mine),
                      strings.allreduce(mine, String::concat),
                      strings.exchange(Map.of(0, mine)))) {
                Throwable thrown = catchThrowable(call::join);
                assertThat(thrown)
                    .isInstanceOf(RoundhouseException.class)
                    .hasMessageContaining("it is unwritable");
                if (world.rank() == 1) {
                  assertThat(thrown).hasCauseInstanceOf(ArithmeticException.class);
                }
              }
              if (world.rank() > 0) {
                Request<?> end =
                    world.rank() == 1 ? strings.send(mine, 2, 0) : strings.receive(1, 0);
                assertThatThrownBy(end::join).hasMessageContaining("it is unwritable");
              }
              assertThat(strings.allgather("x"))
                  .succeedsWithin(Duration.ofMinutes(1))
                  .isEqualTo(List.of("x", "x", "x"));
            });
  }

  @Test
  void badBytesAnOperatorThatThrowsOrAnObjectPastTheLimitFailThatCallAlone() {
    Clusters.of(3, "limits.allocated-message = 100")
        .run(
            world -> {
              ObjectCommunicator<String> strings = world.objects(PICKY);
              Request<String> scattered = strings.scatter(List.of("a", "unreadable", "c"), 2);
              if (world.rank() == 1) {
                assertThatThrownBy(scattered::join)
                    .hasMessageContainingAll("objects.scatter(root 2) on world", "from rank 2")
                    .hasCauseInstanceOf(ArithmeticException.class);
              } else {
                assertThat(scattered.join()).hasSize(1);
              }
              assertThatThrownBy(strings.allreduce("a", (a, _) -> refuse(a, "a"))::join)
                  .hasMessageContaining("it is a");
              assertThatThrownBy(strings.allgather("x".repeat(99 + world.rank()))::join)
                  .isInstanceOf(TruncatedMessageException.class)
                  .hasMessageContainingAll("rank 2 has 101 bytes", "limits.allocated-message");
              assertThat(strings.allreduce("ok", String::concat).join()).isEqualTo("okokok");
            });
  }

  @Test
  void aCodecThatBlocksHoldsUpNoOtherOperation() {
    CountDownLatch summed = new CountDownLatch(2);
    CountDownLatch decoding = new CountDownLatch(2);
    Codec<String> slow =
        Codec.of(
            Codec.STRING::encode,
            bytes -> {
              decoding.countDown();
              Uninterruptibly.await(summed::await);
              return Codec.STRING.decode(bytes);
            });
    Clusters.of(2)
        .run(
            world -> {
              Request<String> text = world.objects(slow).broadcast("a", 0);
              decoding.await();
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
              summed.countDown();
              assertThat(text.join()).isEqualTo("a");
            });
  }

  @Test
  void aCallGoesOnAfterItsValueIsChangedAndItsCommunicatorClosed() {
    Clusters.of(3)
        .run(
            world -> {
              Request<List<byte[]>> all;
              try (Communicator side = world.duplicate().join()) {
                byte[] mine = new byte[50_000];
                all =
                    side.objects(Codec.<byte[]>of(bytes -> bytes, bytes -> bytes)).allgather(mine);
                Arrays.fill(mine, (byte) 1);
              }
              assertThat(all.join())
                  .hasSize(3)
                  .allMatch(bytes -> Arrays.equals(bytes, new byte[50_000]));
            });
  }

  @Test
  void whatWaitsForAnObjectEndsAlthoughTheHeapRunsOutAsItArrives() {
    Clusters.of(1)
        .run(
            world -> {
              Request<?> arrival = world.objects(Codec.STRING).receive(0, 0);
              Request<Void> all = Request.all(List.of(arrival));
              AtomicBoolean thrown = new AtomicBoolean();
              ((Promise<?>) arrival)
                  .whenEnded(
                      () -> {
                        if (!thrown.getAndSet(true)) {
                          throw new OutOfMemoryError("Java heap space");
                        }
                      });

              var _ = world.objects(Codec.STRING).send("a", 0, 0);

              assertThat(all.await(Duration.ofMinutes(1))).isTrue();
            });
  }

  @Test
  void ranksThatDisagreeAreToldWhatEachCalled() {
    Clusters.of(2)
        .run(
            world -> {
              Request<?> call =
                  world.rank() == 0
                      ? world.objects(Codec.STRING).allgather("a")
                      : world.allgather(Buffer.of(new long[1]), Buffer.of(new long[2]));
              assertThatThrownBy(call::join)
                  .isInstanceOf(CollectiveMismatchException.class)
                  .hasMessageContainingAll("objects.allgather()", "allgather(1 LONG)");
            });
  }

  @Tag("large")
  @Test
  void anExchangeAmong128RanksOpensNoFullMesh() throws Exception {
    AtomicIntegerArray links = new AtomicIntegerArray(128);
    Intercepted counting =
        (rank, method, real) -> {
          if (method.equals("createLink")) {
            links.incrementAndGet(rank);
          }
          return real.call();
        };
    Clusters.runScoped(
        Intercepted.shm(counting),
        128,
        Clusters.TINY + "transports = shm",
        world -> {
          int rank = world.rank();
          assertThat(
                  world
                      .objects(Codec.STRING)
                      .exchange(Map.of((rank + 5) % 128, "a" + rank, (rank + 43) % 128, "b" + rank))
                      .join())
              .isEqualTo(
                  Map.of(
                      (rank + 123) % 128,
                      "a" + (rank + 123) % 128,
                      (rank + 85) % 128,
                      "b" + (rank + 85) % 128));
          // Read before any rank closes, after which its watchers link to further ranks.
          assertThat(links.get(rank)).as("the barrier's 13 and 4 partners").isBetween(4, 17);
          counted.countDown();
          counted.await();
        });
  }

  private final CountDownLatch counted = new CountDownLatch(128);
}
