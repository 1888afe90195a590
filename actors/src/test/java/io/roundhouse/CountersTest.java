package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.roster.RailSurvey;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CountersTest {
  @Test
  void onABoardDataIsSentOnceHoweverManyReadIt() {
    Clusters.of(3, "transports = shm\n" + BoardTest.FORCED)
        .run(
            world -> {
              world.broadcast(Buffer.of(new byte[100_000]), 0).join();
              Counters counters = world.members.job.usedRails((_, of) -> of).getFirst();
              assertThat(counters.get(Counters.Kind.BYTES_SENT))
                  .isEqualTo(world.rank() == 0 ? 100_000 : 0);
              assertThat(counters.get(Counters.Kind.BYTES_RECEIVED))
                  .isEqualTo(world.rank() == 0 ? 0 : 100_000);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void countersShowThePayloadAndItsChunks(String transport) throws Exception {
    List<List<Rail>> rails =
        run(
            ScopedValue.where(Startup.FIRST_SEQUENCE, 0L),
            "messages.eager-limit = 8KiB, pipeline { first-chunk = 4KiB, largest-chunk = 4KiB }, transports = "
                + transport,
            job -> {
              for (int bytes : new int[] {100, 40_960}) {
                transfer(job.world(), bytes).join();
              }
              job.world().broadcast(Buffer.of(new byte[7]), 1).join();
            });
    RailCounters sender = rails.get(0).getFirst().counters();
    RailCounters receiver = rails.get(1).getFirst().counters();
    assertThat(List.of(sender.bytesSent(), sender.chunksSent(), sender.bytesReceived()))
        .containsExactly(41_060L, 10L, 7L);
    assertThat(receiver)
        .hasToString(
            "bytes sent 7, bytes received 41060, chunks sent 0, chunks received 10,"
                + " credit stalls 0, retransmissions 0, failovers 0");
  }

  @Test
  void aSenderPastItsCreditCountsAStall() throws Exception {
    List<List<Rail>> rails =
        run(
            ScopedValue.where(Startup.FIRST_SEQUENCE, 0L),
            "messages.unexpected-envelopes = 1",
            job -> {
              Communicator world = job.world();
              if (world.rank() == 0) {
                transfer(world, 1);
                transfer(world, 1);
              }
              world.agree(0).join();
              if (world.rank() == 1) {
                transfer(world, 1).join();
                transfer(world, 1).join();
              }
            });
    assertThat(rails.get(0).getFirst().counters().creditStalls()).isEqualTo(1);
  }

  @Test
  void aRailThatFallsSilentCountsAFailoverAndWhatWasSentAgain() throws Exception {
    FaultyRails faulty = new FaultyRails(2);
    List<List<Rail>> rails =
        run(
            ScopedValue.where(RailSurvey.TRANSPORTS, List.of(faulty)),
            "transports = tcp, rails { silence = 300ms, policy = round-robin }",
            job -> {
              Communicator world = job.world();
              do {
                transfer(world, 1 << 20).join();
              } while (world.allreduce(faulty.chunks(1), Reduction.MIN).join() == 0);
              faulty.set(1, FaultyRails.Condition.SILENT);
              transfer(world, 1 << 20).join();
              world.barrier().join();
            });
    RailCounters silent = rails.get(1).get(1).counters();
    assertThat(silent.failovers()).isPositive();
    assertThat(silent.retransmissions()).isPositive();
  }

  private static Request<?> transfer(Communicator world, int bytes) {
    Buffer data = Buffer.of(new byte[bytes]);
    return world.rank() == 0 ? world.send(data, 1, 0) : world.receive(data, 0, 0);
  }

  /** Returns each of two ranks' rails, once both have closed. */
  private static List<List<Rail>> run(
      ScopedValue.Carrier hooks, String settings, Consumer<Roundhouse> program) throws Exception {
    List<Callable<List<Rail>>> ranks =
        Bootstraps.inProcess(2).stream()
            .<Callable<List<Rail>>>map(bootstrap -> () -> rank(hooks, bootstrap, settings, program))
            .toList();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      var ended = threads.invokeAll(ranks, 3, TimeUnit.MINUTES);
      return List.of(ended.get(0).get(), ended.get(1).get());
    }
  }

  private static List<Rail> rank(
      ScopedValue.Carrier hooks,
      Bootstrap bootstrap,
      String settings,
      Consumer<Roundhouse> program) {
    try (Roundhouse job =
        hooks
            .where(Startup.BOOTSTRAP, bootstrap)
            .call(
                () ->
                    Roundhouse.start(ConfigFactory.parseString("roundhouse {" + settings + "}")))) {
      program.accept(job);
      return job.rails();
    }
  }
}
