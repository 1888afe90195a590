package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one peer or one call holds must not stop the others. */
class SharedResourcesTest {
  @Test
  void aCollectivePastTheEnvelopeLimitHoldsUpNoOther() {
    Clusters.of(2, "messages.unexpected-envelopes = 1")
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              Communicator other = world.duplicate().join();
              int[] data = {world.rank() + 5};
              List<Request<?>> first = new ArrayList<>();
              Runnable startFirst =
                  () ->
                      List.of(Buffer.of(data), Buffer.empty(), Buffer.of(new int[3]))
                          .forEach(it -> first.add(other.broadcast(it, 0)));
              if (world.rank() == 0) {
                startFirst.run();
              }
              world.barrier().join();
              if (world.rank() == 1) {
                startFirst.run();
              }
              Request.all(first).join();
              assertThat(data).containsExactly(5);
            });
  }

  /** Returns how many of each sender's messages rank 0 has taken without receiving any. */
  private static List<Long> flood(int senders, long expected) {
    return Clusters.of(5, "messages { unexpected-envelopes = 60, unexpected-total = 80 }")
        .call(
            world -> {
              List<Request<Void>> sends = new ArrayList<>();
              for (int i = 0; i < 100 && world.rank() > 0 && world.rank() <= senders; i++) {
                sends.add(world.send(Buffer.empty(), 0, 0));
              }
              LongSupplier sent = () -> sends.stream().filter(Request::isDone).count();
              // That no more go later is MessagingActorTest's to show.
              long total;
              do {
                total = world.allreduce(sent.getAsLong(), Reduction.SUM).join();
              } while (total < expected);
              for (int i = 0; i < 100 * senders && world.rank() == 0; i++) {
                world.receive(Buffer.empty(), Communicator.ANY_SOURCE, 0).join();
              }
              Request.all(sends).join();
              return total;
            });
  }

  @Test
  void allSendersTogetherKeepToTheRanksBoundAndOneMayBorrow() {
    assertThat(flood(4, 80)).containsOnly(80L);
    assertThat(flood(1, 50)).containsOnly(50L);
  }

  @ParameterizedTest
  @CsvSource({"shm, true", "tcp, true", "tcp, false"})
  void pausedPeersDoNotHoldAllSlots(String transport, boolean theySend) throws Exception {
    CountDownLatch paused = new CountDownLatch(2);
    CountDownLatch served = new CountDownLatch(1);
    LocalCluster.Program program =
        world -> {
          int[] data = Clusters.pattern(50_000, 1);
          world.alltoall(Buffer.of(new int[4]), Buffer.of(new int[4])).join();
          if (world.rank() >= 2) {
            if (!theySend) {
              world.probe(0, 0).join();
            }
            Request<?> own =
                theySend ? world.send(Buffer.of(data), 0, 0) : world.receive(Buffer.of(data), 0, 0);
            world.members.job.loop.execute(
                () -> {
                  paused.countDown();
                  Uninterruptibly.await(served::await);
                });
            own.join();
            return;
          }
          try {
            List<int[]> held = world.rank() == 0 ? List.of(data.clone(), data.clone()) : List.of();
            List<Request<?>> stuck = new ArrayList<>();
            if (theySend) {
              paused.await();
              held.forEach(it -> Arrays.fill(it, 0));
            }
            for (int[] one : held) {
              stuck.add(
                  theySend
                      ? world.receive(Buffer.of(one), 2 + stuck.size(), 0)
                      : world.send(Buffer.of(one), 2 + stuck.size(), 0));
            }
            paused.await();
            // Nothing shows when the stuck transfers have taken the slots.
            Thread.sleep(100);
            boolean receives = theySend == (world.rank() == 0);
            int[] healthy = receives ? new int[data.length] : data;
            (receives
                    ? world.receive(Buffer.of(healthy), 1 - world.rank(), 1)
                    : world.send(Buffer.of(healthy), 1 - world.rank(), 1))
                .toCompletableFuture()
                .get(30, TimeUnit.SECONDS);
            assertThat(healthy).isEqualTo(data);
            if (receives) {
              served.countDown();
            }
            Request.all(stuck).join();
            assertThat(held).allMatch(one -> Arrays.equals(one, data));
          } catch (Exception | Error e) {
            served.countDown();
            throw e;
          }
        };
    String settings =
        "transports = "
            + transport
            + ", pipeline { largest-chunk = 4KiB, slots = 4, window = 4 }, messages.receiver-first = off";
    if (transport.equals("shm")) {
      Clusters.of(4, settings).run(program);
    } else {
      Clusters.runScoped(
          ScopedValue.where(RailSurvey.TRANSPORTS, List.of(new FaultyRails(1))),
          4,
          settings,
          program);
    }
  }

  @Test
  void aStallReportAndARevokeReachManyRanksOverFewLinks() throws Exception {
    int ranks = 40;
    AtomicInteger linksOfRankZero = new AtomicInteger();
    Intercepted counting =
        (rank, method, real) -> {
          if (rank == 0 && method.equals("createLink")) {
            linksOfRankZero.incrementAndGet();
          }
          return real.call();
        };
    CountDownLatch reported = new CountDownLatch(1);
    CyclicBarrier entered = new CyclicBarrier(ranks);
    Clusters.runScoped(
        Intercepted.shm(counting),
        ranks,
        "transports = shm, collectives.barrier.algorithm = dissemination",
        world -> {
          Request<?> waiting = world.rank() == 17 ? null : world.barrier();
          entered.await();
          if (world.rank() == 0) {
            try {
              assertThat(StallTest.reportOf(world))
                  .contains(
                      "ranks 0 to 16, 18 to 39 entered; rank 17 has not, and is running its own code");
              world.revoke();
            } finally {
              reported.countDown();
            }
          }
          reported.await();
          assertThatThrownBy((waiting != null ? waiting : world.probe(0, 0))::join)
              .isInstanceOf(RevokedException.class);
          entered.await();
        });
    assertThat(linksOfRankZero).hasValueLessThan(ranks - 8);
  }
}
