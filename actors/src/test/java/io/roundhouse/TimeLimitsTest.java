package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLimitsTest {
  private static final Duration BRIEFLY = Duration.ofMillis(30);

  private static void assertTimesOut(Request<?> request, String text) {
    assertThatThrownBy(request.orTimeout(BRIEFLY)::join)
        .isInstanceOf(TimedOutException.class)
        .hasMessageContaining(text)
        .hasMessageContaining("within 30 ms (orTimeout)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 500_000})
  void aCollectiveFailsOnAllRanksAndTheNextOneWorks(int count) {
    Clusters.of(2)
        .run(
            world -> {
              if (world.rank() == 0) {
                assertTimesOut(
                    world.allreduce(Buffer.of(new int[count]), Reduction.SUM),
                    "rank 0 waited for rank 1");
                world.send(Buffer.empty(), 1, 0).join();
              } else {
                world.receive(0, 0).join();
                assertThatThrownBy(world.allreduce(Buffer.of(new int[count]), Reduction.SUM)::join)
                    .isInstanceOf(TimedOutException.class);
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, false", "1, true"})
  void aSendIsWithdrawnSoThatItCanBeRepeated(int receiver, boolean zeroCopy) {
    Clusters.of(2)
        .run(
            world -> {
              world.barrier().join();
              int[] data = Clusters.pattern(100_000, 1);
              Request<Void> again = null;
              try (RegisteredBuffer own =
                  RegisteredBuffer.allocate(
                      world.members.job.allocator(), ElementType.INT, data.length)) {
                if (world.rank() == 0) {
                  assertTimesOut(
                      world.send(zeroCopy ? own : Buffer.of(new int[data.length]), receiver, 0),
                      "it was not received");
                  again = world.send(Buffer.of(data), receiver, 0);
                }
                world.barrier().join();
                if (world.rank() == receiver) {
                  assertThat(world.receive(0, 0).join().ints()).isEqualTo(data);
                }
                if (again != null) {
                  again.join();
                }
              }
            });
  }

  @Test
  void aSendThatWaitsForCreditIsWithdrawn() {
    Clusters.of(2, "messages { unexpected-envelopes = 1, unexpected-total = 1 }")
        .run(
            world -> {
              if (world.rank() == 0) {
                List<Request<Void>> sends =
                    IntStream.range(0, 9)
                        .mapToObj(tag -> world.send(Buffer.empty(), 1, tag))
                        .toList();
                assertTimesOut(Request.all(sends), "it was not received");
              }
              world.barrier().join();
            });
  }

  @Test
  void everyOtherKindOfRequestTakesALimit() {
    Clusters.of(2)
        .run(
            world -> {
              Communicator side = world.duplicate().join();
              if (world.rank() == 0) {
                assertTimesOut(side.agree(1), "rank 1");
                assertTimesOut(side.duplicate(), "duplicate()");
                assertTimesOut(side.objects(Codec.STRING).allgather("a"), "objects.allgather()");
                Request<?> part = side.receive(1, 0);
                assertTimesOut(Request.any(List.of(part)), "any()");
                assertThat(part.isDone()).isFalse();
                assertTimesOut(
                    Request.all(List.of(Request.all(List.of(part)), side.barrier())),
                    "receive(source 1");
              }
              world.barrier().join();
            });
  }

  @Test
  void aChainedStageRefusesALimitWhetherOrNotItHasEnded() {
    Clusters.of(1)
        .run(
            world -> {
              Request<Void> stage = world.barrier().thenRun(() -> {});
              stage.join();
              for (Request<?> request :
                  List.of(
                      stage, Request.all(List.of(stage)), world.probe(0, 0).handle((_, _) -> 0))) {
                assertThatThrownBy(() -> request.orTimeout(BRIEFLY))
                    .isInstanceOf(UnsupportedOperationException.class)
                    .hasMessageContaining("on the operation itself");
              }
            });
  }

  @Test
  void aRequestsOwnLimitReplacesTheJobs() {
    Clusters.of(2, "timeouts.operation = 200ms")
        .run(
            world -> {
              Duration day = Duration.ofDays(1);
              if (world.rank() == 0) {
                List<Request<?>> patient =
                    List.of(
                        world.receive(1, 0),
                        world.barrier(),
                        world.agree(1),
                        world.sendSynchronous(Buffer.empty(), 1, 0));
                Request<Void> all = Request.all(patient).orTimeout(day);
                for (int i = 0; i < 2; i++) {
                  assertThatThrownBy(world.receive(0, 9)::join)
                      .hasMessageContaining("timeouts.operation");
                }
                world.send(Buffer.empty(), 1, 1).orTimeout(day).join();
                all.join();
              } else {
                world.receive(0, 1).orTimeout(day).join();
                Request.all(
                        List.of(
                            world.send(Buffer.empty(), 0, 0),
                            world.barrier(),
                            world.agree(1),
                            world.receive(0, 0)))
                    .orTimeout(day)
                    .join();
              }
            });
  }
}
