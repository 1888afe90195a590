package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Receives that allocate, and the other ways to wait for a message. */
class AnyLengthTest {
  private static final int ANY = Communicator.ANY_SOURCE;
  private static final Duration BRIEFLY = Duration.ofMillis(30);

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void fourThreadsReceiveEachMessageOnce(String transport) {
    int total = 100_000;
    AtomicIntegerArray seen = new AtomicIntegerArray(total);
    Clusters.of(3, "transports = " + transport)
        .run(
            world -> {
              if (world.rank() > 0) {
                List<Request<Void>> sends = new ArrayList<>();
                for (int id = world.rank() - 1; id < total; id += 2) {
                  sends.add(world.send(Buffer.of(Clusters.pattern(lengthOf(id), id)), 0, id));
                  if (sends.size() == 200) {
                    Request.all(sends).join();
                    sends.clear();
                  }
                }
                Request.all(sends).join();
                return;
              }
              try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
                Callable<Object> receiver =
                    () -> {
                      for (int i = 0; i < total / 4; i++) {
                        Message message = world.receive(ANY, Communicator.ANY_TAG).join();
                        int id = message.status().tag();
                        if (Arrays.equals(message.ints(), Clusters.pattern(lengthOf(id), id))
                            && message.status().source() == 1 + id % 2) {
                          seen.incrementAndGet(id);
                        }
                      }
                      return null;
                    };
                for (Future<Object> ended : threads.invokeAll(Collections.nCopies(4, receiver))) {
                  ended.get();
                }
              }
            });
    assertThat(IntStream.range(0, total).filter(id -> seen.get(id) != 1).limit(10)).isEmpty();
  }

  private static int lengthOf(int id) {
    return new SplittableRandom(id).nextInt(id % 100 == 0 ? 40_000 : 200);
  }

  @Test
  void aMessageKeepsItsTypeAlsoWhenItIsEmptyOrGoesToItsOwnRank() {
    Clusters.of(1)
        .run(
            world -> {
              for (int count : new int[] {0, 3, 100_000}) {
                Request<Void> sent = world.send(Buffer.of(new double[count]), 0, 4);
                Message message = world.receive(0, 4).join();
                sent.join();
                assertThat(message.status()).isEqualTo(new Status(0, 4, count));
                assertThat(message.data().type()).isEqualTo(ElementType.DOUBLE);
                assertThat(message.doubles()).hasSize(count);
                if (count > 0) {
                  assertThatThrownBy(message::longs).hasMessageContaining(count + " DOUBLE");
                }
              }
              assertThat(world.receive(Communicator.NO_RANK, 0).join().ints()).isEmpty();
            });
  }

  @Test
  void aMessagePastTheLimitIsRefusedAndTheNextOneArrives() {
    Clusters.of(2, "limits.allocated-message = 1000")
        .run(
            world -> {
              for (int bytes : new int[] {1001, 1 << 20, 1000}) {
                if (world.rank() == 0) {
                  world.send(Buffer.of(new byte[bytes]), 1, 0).join();
                } else if (bytes > 1000) {
                  assertThatThrownBy(world.receive(0, 0)::join)
                      .isInstanceOf(TruncatedMessageException.class)
                      .hasMessageContainingAll(
                          bytes + " bytes", "roundhouse.limits.allocated-message");
                } else {
                  assertThat(world.receive(0, 0).join().bytes()).hasSize(1000);
                }
              }
            });
  }

  @Test
  void aReceiveThatTimedOutTakesNoLaterMessage() {
    Clusters.of(2)
        .run(
            world -> {
              int[] late = new int[50_000];
              if (world.rank() == 1) {
                for (Request<?> request :
                    List.of(
                        world.receive(Buffer.of(late), 0, 0),
                        world.receive(ANY, 0),
                        world.probe(0, 0),
                        world.objects(Codec.STRING).receive(0, 0))) {
                  assertThatThrownBy(request.orTimeout(BRIEFLY)::join)
                      .isInstanceOf(TimedOutException.class)
                      .hasMessageContaining("30 ms");
                }
              }
              world.barrier().join();
              if (world.rank() == 0) {
                world.send(Buffer.of(Clusters.pattern(late.length, 1)), 1, 0).join();
              } else {
                assertThat(world.receive(0, 0).orTimeout(Duration.ofDays(1)).join().ints())
                    .isEqualTo(Clusters.pattern(late.length, 1));
                assertThat(late).containsOnly(0);
              }
            });
  }

  @Test
  void awaitOnlyWaits() {
    Clusters.of(1)
        .run(
            world -> {
              Request<Message> arrival = world.receive(0, 0);
              assertThat(arrival.await(BRIEFLY)).isFalse();
              assertThat(arrival.await(Duration.ofSeconds(-1))).isFalse();
              Thread.currentThread().interrupt();
              assertThatThrownBy(() -> arrival.await(Duration.ofDays(1)))
                  .isInstanceOf(WaitInterruptedException.class);
              assertThat(Thread.interrupted()).isTrue();

              Thread.ofVirtual().start(() -> world.send(Buffer.of(new int[] {7}), 0, 0).join());
              assertThat(arrival.await(ChronoUnit.FOREVER.getDuration())).isTrue();
              assertThat(arrival.join().ints()).containsExactly(7);
            });
  }

  @Test
  void anyYieldsTheFirstToEndAndLeavesNothingOnTheOthers() {
    assertThatThrownBy(() -> Request.any(List.of())).isInstanceOf(IllegalArgumentException.class);
    Clusters.of(1)
        .run(
            world -> {
              Request<Message> never = world.receive(0, 9);
              List<WeakReference<Object>> past = new ArrayList<>();
              for (int i = 0; i < 3; i++) {
                Request<Message> arrival = world.receive(0, 0);
                Request<Integer> any = Request.any(List.of(never, arrival));
                assertThat(any.isDone()).isFalse();
                arrival.cancel();
                assertThat(any.join()).isEqualTo(1);
                assertThat(Request.any(List.of(never, arrival, any)).join()).isEqualTo(1);
                past.add(new WeakReference<>(any));
              }
              while (past.getFirst().get() != null) {
                System.gc();
                Thread.sleep(10);
              }
              assertThat(never.isDone()).isFalse();
            });
  }

  @Test
  void aSynchronousSendEndsOnlyOnceMatchedAndALoopOfTryProbeSeesIt() {
    Clusters.of(2)
        .run(
            world -> {
              assertThat(world.tryProbe(ANY, 1)).isEmpty();
              for (int count : new int[] {0, 2}) {
                world.barrier().join();
                if (world.rank() == 0) {
                  Request<Void> sent = world.sendSynchronous(Buffer.of(new int[count]), 1, 0);
                  world.barrier().join();
                  assertThat(sent.await(BRIEFLY)).isFalse();
                  world.barrier().join();
                  sent.join();
                } else {
                  Optional<Status> found;
                  do {
                    found = world.tryProbe(0, 0);
                  } while (found.isEmpty());
                  assertThat(found).contains(new Status(0, 0, count));
                  world.barrier().join();
                  world.barrier().join();
                  assertThat(world.receive(0, 0).join().ints()).hasSize(count);
                }
              }
            });
  }

  @Test
  void nextFailureNamesEachFailedMemberByItsNumberInTheCommunicator() {
    Clusters.of(3)
        .run(
            world -> {
              Communicator reversed = world.split(0, -world.rank()).join();
              assertThat(reversed.failedRanks()).isEmpty();
              if (world.rank() == 0) {
                assertThatThrownBy(reversed.nextFailure(Set.of()).orTimeout(BRIEFLY)::join)
                    .isInstanceOf(TimedOutException.class);
                Request<Integer> first = reversed.nextFailure(Set.of());
                world.barrier().join();
                world.send(Buffer.empty(), 2, 0).join();
                assertThat(first.join()).isEqualTo(0);
                assertThat(reversed.worldRank(0)).isEqualTo(2);
                assertThatThrownBy(() -> world.tryProbe(2, 0))
                    .isInstanceOf(RankFailedException.class);

                Request<Integer> second = reversed.nextFailure(Set.of(0));
                assertThat(second.await(BRIEFLY)).isFalse();
                world.send(Buffer.empty(), 1, 0).join();
                assertThat(second.join()).isEqualTo(1);
                assertThat(world.failedRanks()).containsExactly(1, 2);

                Request<Integer> last = reversed.nextFailure(Set.of(0, 1));
                world.members.job.close();
                assertThatThrownBy(last::join).hasMessageContaining("closed");
              } else {
                world.barrier().join();
                world.receive(0, 0).join();
                if (world.rank() == 2) {
                  world.members.job.fail(new IllegalStateException("killed by the test"));
                }
              }
            });
  }
}
