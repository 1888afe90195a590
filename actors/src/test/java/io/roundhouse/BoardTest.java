package io.roundhouse;

import static io.roundhouse.Reduction.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Case.Spec;
import io.roundhouse.Wiretap.Sign;
import io.roundhouse.internal.board.Board;
import io.roundhouse.internal.operation.Seats;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.shm.ShmTransport;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.testkit.LocalCluster;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives on a board keep every promise that those by messages do. */
class BoardTest {
  static final List<Operation> COVERED =
      Arrays.stream(Operation.values()).filter(BoardAlgorithms::covers).toList();
  static final String FORCED =
      COVERED.stream()
          .map(it -> "collectives." + it.key() + ".algorithm = board\n")
          .collect(Collectors.joining());

  /** The verbs suite would else choose another transport. */
  private static LocalCluster cluster(int ranks, String settings) {
    return Clusters.of(ranks, "transports = shm\n" + settings);
  }

  /** Returns how many small messages of collectives were sent. */
  private static long messagesIn(int ranks, String settings, LocalCluster.Program program)
      throws Exception {
    Wiretap wiretap = new Wiretap();
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, List.of(wiretap.on(new ShmTransport()))),
        ranks,
        "transports = shm\n" + settings,
        program);
    return wiretap.count(Sign.SMALL_COLLECTIVE);
  }

  private static void barriers(Communicator on, int count) {
    for (int i = 0; i < count; i++) {
      on.barrier().join();
    }
  }

  private static Buffer doubles(int count) {
    return Buffer.of(new double[count]);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6})
  void everyOperationIsRightWithoutAMessage(int ranks) throws Exception {
    Leaks leaks = null;
    for (int run = 0; run < 2; run++) {
      leaks = new Leaks();
      int[] counts = run == 0 ? new int[] {0, 1, 14, 15, 33} : new int[] {5003, 70_001};
      assertThat(
              messagesIn(
                  ranks,
                  FORCED,
                  world ->
                      COVERED.forEach(it -> AlgorithmsTest.everyWay(counts).accept(world, it))))
          .isZero();
    }
    leaks.assertNone();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 18})
  void soItIsInOneJvmAndInSeveralTeams(int ranks) {
    Clusters.of(ranks, "transports = in-process\n" + FORCED)
        .run(world -> COVERED.forEach(it -> AlgorithmsTest.everyWay(1, 300).accept(world, it)));
  }

  @ParameterizedTest
  @EnumSource
  void stridedBuffersOfEveryTypeGiveWhatMessagesGive(ElementType type) {
    cluster(3, FORCED)
        .run(
            world -> {
              for (int count : new int[] {3, 40_001}) {
                short[] ones = new short[8 * count];
                Arrays.fill(ones, (short) (0x3c3c + 0x0101 * world.rank()));
                short[][] results = new short[2][8 * count];
                Buffer send = typed(ones, type).strided(0, count, 1, 2);
                world
                    .allreduce(send, typed(results[0], type).strided(0, count, 1, 2), Reduction.MAX)
                    .join();
                world
                    .persistent()
                    .allreduce(send, typed(results[1], type).strided(0, count, 1, 2), Reduction.MAX)
                    .start()
                    .join();
                assertThat((byte) results[0][0]).isEqualTo((byte) 0x3e);
                assertThat(results[0]).isEqualTo(results[1]);
              }
            });
  }

  private static Buffer typed(short[] memory, ElementType type) {
    return Buffer.of(MemorySegment.ofArray(memory), type);
  }

  @Test
  void aCommunicatorEarnsItsBoardByUse() throws Exception {
    assertThat(messagesIn(2, "", world -> barriers(world, 100)))
        .isEqualTo(2 * (Seats.CALLS_TO_EARN_A_BOARD - 1));
    assertThat(messagesIn(2, "limits.boards = 0", world -> barriers(world, 100))).isEqualTo(200);
  }

  @Test
  void aSumHasTheSameBitsFromTheFirstCallOn() {
    cluster(5, "")
        .run(
            world -> {
              double value = new double[] {1e16, 1, -1e16, 0.3, 7e-9}[world.rank()];
              double[] sums = new double[20];
              Arrays.setAll(sums, _ -> world.allreduce(value, SUM).join());
              assertThat(sums).containsOnly(world.allreduce(sums[0], Reduction.MIN).join());
            });
  }

  @Test
  void oneRankWithoutRoomSendsAllBackToMessagesUntilItClosesAnother() throws Exception {
    long[] sent = new long[2];
    for (int closes = 0; closes < 2; closes++) {
      boolean allClose = closes == 1;
      sent[closes] =
          messagesIn(
              3,
              FORCED + "limits.boards = 2",
              world -> {
                Communicator first = world.duplicate().join();
                barriers(first, 2);
                if (allClose || world.rank() != 1) {
                  first.close();
                }
                Communicator second = world.duplicate().join();
                List<Request<Integer>> sums =
                    IntStream.range(0, 50).mapToObj(i -> second.allreduce(i, SUM)).toList();
                IntStream.range(0, 50)
                    .forEach(i -> assertThat(sums.get(i).join()).isEqualTo(3 * i));
              });
    }
    assertThat(sent[0]).isGreaterThan(sent[1] + 100);
  }

  @Test
  void manyCallsMayBePendingAmongOthersByMessages() {
    cluster(3, FORCED)
        .run(
            world -> {
              Operation[] operations = Operation.values();
              Communicator graph = Case.withGraph(world);
              List<Case<Request<Void>>> calls = new ArrayList<>();
              for (int i = 0; i < 1500; i++) {
                calls.add(
                    new Case<>(
                        graph,
                        graph,
                        new Spec(
                            operations[i % operations.length],
                            i % 97 == 0 ? 50_000 : i % 40,
                            i % 3,
                            false,
                            i % 2 == 0)));
              }
              for (Case<Request<Void>> call : calls.reversed()) {
                call.handle.join();
                call.check();
              }
            });
  }

  @Test
  void aRootRunsAheadOfRanksThatComputeUntilItsCellsRunOut() {
    CountDownLatch ahead = new CountDownLatch(1);
    cluster(3, FORCED)
        .run(
            world -> {
              if (world.rank() > 0) {
                ahead.await();
              }
              for (long i = 0; i < 3 * Board.CELLS; i++) {
                long[] value = {world.rank() == 0 ? i : -1};
                Request<Void> call = world.broadcast(Buffer.of(value), 0);
                if (world.rank() == 0 && i == Board.CELLS) {
                  assertThat(call.await(Duration.ofMillis(50))).isFalse();
                  ahead.countDown();
                }
                call.join();
                assertThat(value[0]).isEqualTo(i);
              }
            });
  }

  @Test
  void aRankSleepsWhileItWaitsAndFinishesInTheBackground() {
    CountDownLatch asleep = new CountDownLatch(1);
    cluster(2, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              double[] data = new double[1 << 20];
              Arrays.fill(data, 1);
              if (world.rank() == 1) {
                asleep.await();
              }
              Request<Void> call = world.allreduce(Buffer.of(data), SUM);
              while (world.rank() == 0 && !world.members.job.loop.isAsleep()) {
                Thread.sleep(1);
              }
              asleep.countDown();
              while (!call.isDone()) {
                Thread.sleep(1);
              }
              assertThat(data).containsOnly(2);
            });
  }

  @Test
  void rootsThatNeverReadEachOtherAreFoundOut() {
    cluster(2, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              assertThatThrownBy(
                      () -> {
                        world.broadcast(doubles(1), world.rank()).join();
                        world.receive(Buffer.empty(), 1 - world.rank(), 0).join();
                      })
                  .isInstanceOf(CollectiveMismatchException.class)
                  .hasMessageContainingAll("root 0", "root 1");
            });
  }

  @Test
  void aCallByMessagesDoesNotMatchOneOnTheBoard() {
    cluster(2, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              Request<?> call =
                  world.rank() == 0
                      ? world.barrier()
                      : world.gatherv(doubles(1), doubles(2), new long[] {1, 1}, 1);
              assertThatThrownBy(call::join)
                  .isInstanceOf(CollectiveMismatchException.class)
                  .hasMessageContainingAll("barrier()", "gatherv(root 1)");
            });
  }

  @Test
  void aCallThatTimesOutLeavesTheBoardInStep() {
    CountDownLatch late = new CountDownLatch(1);
    cluster(2, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              if (world.rank() == 1) {
                late.await();
                world.receive(Buffer.empty(), 0, 0).join();
              }
              Request<Void> large = world.allreduce(doubles(500_000), SUM);
              Request<Void> queued = world.barrier();
              Request<Integer> last = world.allreduce(1, SUM);
              if (world.rank() == 0) {
                assertThatThrownBy(queued.orTimeout(Duration.ofMillis(20))::join)
                    .hasMessageContaining("waited for rank 1");
                assertThatThrownBy(large.orTimeout(Duration.ofMillis(20))::join)
                    .hasMessageContaining("waited for rank 1");
                late.countDown();
                world.send(Buffer.empty(), 1, 0).join();
              }
              assertThatThrownBy(large::join).isInstanceOf(TimedOutException.class);
              var _ = queued.handle((_, _) -> null).toCompletableFuture().join();
              assertThat(last.join()).isEqualTo(2);
            });
  }

  @Test
  void theJobsDeadlineAndTheStallReportNameTheLateRank() {
    CountDownLatch failed = new CountDownLatch(2);
    try (Logs logs = new Logs()) {
      cluster(3, FORCED + "timeouts { stall-report = 200ms, operation = 3s }")
          .run(
              world -> {
                world.allreduce(1, SUM).join();
                if (world.rank() < 2) {
                  assertThatThrownBy(world.barrier()::join)
                      .isInstanceOf(TimedOutException.class)
                      .hasMessageContaining("waited for rank 2");
                  failed.countDown();
                }
                failed.await();
              });
      assertThat(logs.toString()).contains("stalled in barrier #2 on world", "rank 2");
    }
  }

  @Test
  void whatARootPinnedOutlastsItAndLaterCallsFail() {
    cluster(3, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              if (world.rank() > 0) {
                assertThatThrownBy(world.receive(Buffer.empty(), 0, 0)::join)
                    .isInstanceOf(RankFailedException.class);
              }
              int[] data = world.rank() == 0 ? Clusters.pattern(50_000, 1) : new int[50_000];
              world.broadcast(Buffer.of(data), 0).join();
              assertThat(data).isEqualTo(Clusters.pattern(50_000, 1));
              if (world.rank() > 0) {
                assertThatThrownBy(world.broadcast(doubles(1), 1)::join)
                    .isInstanceOf(RankFailedException.class);
              }
            });
  }

  @RepeatedTest(5)
  void soItDoesWhenTheRootHasClosedTheCommunicatorAndThenFails() {
    cluster(2, FORCED)
        .run(
            world -> {
              Communicator on = world.duplicate().join();
              barriers(on, 1);
              int[] data = world.rank() == 0 ? Clusters.pattern(50_000, 1) : new int[50_000];
              if (world.rank() == 1) {
                assertThatThrownBy(world.receive(Buffer.empty(), 0, 0)::join)
                    .isInstanceOf(RankFailedException.class);
              }
              on.broadcast(Buffer.of(data), 0).join();
              assertThat(data).isEqualTo(Clusters.pattern(50_000, 1));
              on.close();
              if (world.rank() == 0) {
                world.members.job.fail(Fault.rankFailed(0, "was killed by the test"));
              }
            });
  }

  @Test
  void aRevocationAndAClosedCommunicatorEndTheWait() {
    cluster(2, FORCED)
        .run(
            world -> {
              for (Consumer<Communicator> ending :
                  List.<Consumer<Communicator>>of(Communicator::revoke, Communicator::close)) {
                Communicator on = world.duplicate().join();
                barriers(on, 1);
                List<Request<Void>> waiting =
                    world.rank() == 0 ? List.of(on.barrier(), on.barrier()) : List.of();
                barriers(world, 1);
                if (world.rank() == 1) {
                  ending.accept(on);
                }
                waiting.forEach(
                    call -> assertThatThrownBy(call::join).isInstanceOf(RevokedException.class));
                barriers(world, 1);
              }
            });
  }

  @Test
  void aStepThatThrowsFailsThatCallAloneOnAllRanks() {
    Reduction broken =
        Reduction.ofLongs(
            "broken",
            (_, _) -> {
              throw new ArithmeticException("no luck");
            });
    cluster(3, FORCED)
        .run(
            world -> {
              Buffer closed;
              try (Arena arena = Arena.ofShared()) {
                closed = Buffer.of(arena.allocate(8, 8), ElementType.DOUBLE);
              }
              for (int count : new int[] {1, 200_000}) {
                assertThatThrownBy(world.allreduce(Buffer.of(new long[count]), broken)::join)
                    .hasMessageContainingAll("the reduction threw", "no luck");
              }
              assertThatThrownBy(world.broadcast(world.rank() == 0 ? closed : doubles(1), 0)::join)
                  .hasMessageContaining("the buffer could not be read");
              assertThat(world.allreduce(1, SUM).join()).isEqualTo(3);
            });
  }

  @Test
  void anObjectThatOneRankCannotEncodeLeavesTheBoardInStep() {
    cluster(3, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              ObjectCommunicator<String> strings = world.objects(Codec.STRING);
              assertThatThrownBy(strings.allgather(world.rank() == 1 ? "\ud800" : "fine")::join)
                  .isInstanceOf(RoundhouseException.class);
              assertThat(world.allreduce(1, SUM).join()).isEqualTo(3);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBroadcastAndAMessageThatWereMeantForEachOtherSaySo(boolean rootSends) {
    cluster(2, FORCED)
        .run(
            world -> {
              barriers(world, 1);
              Request<?> call =
                  rootSends == (world.rank() == 0)
                      ? (rootSends ? world.send(doubles(3), 1, 4) : world.receive(doubles(3), 0, 4))
                      : world.broadcast(doubles(3), 0);
              if (world.rank() == 0) {
                call.join();
              } else {
                assertThatThrownBy(call::join)
                    .hasMessageContaining(
                        rootSends
                            ? "with tag 4, which no collective can receive"
                            : "Rank 0 has called broadcast(3 DOUBLE, root 0), which rank 1 must call too");
              }
            });
  }

  @Test
  void closedCommunicatorsGiveTheirPanelsBack() {
    splitAndClose(300);
  }

  @Tag("large")
  @Test
  void soDo70000() {
    splitAndClose(70_000);
  }

  private static void splitAndClose(int times) {
    cluster(3, "")
        .run(
            world -> {
              for (int i = 0; i < times; i++) {
                try (Communicator part = world.split(0, world.rank()).join()) {
                  assertThat(part.allreduce(0.5, SUM).join()).isEqualTo(1.5);
                }
              }
              assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                  .filteredOn(line -> line.contains("memfd:roundhouse"))
                  .hasSizeLessThan(100);
              barriers(world, 1);
            });
  }
}
