package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static io.roundhouse.FaultyRails.Condition.BROKEN;
import static io.roundhouse.FaultyRails.Condition.SILENT;
import static io.roundhouse.FaultyRails.Condition.WORKING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MultirailTest {
  private static final String EQUAL_CHUNKS =
      "pipeline { first-chunk = 4KiB, largest-chunk = 4KiB }\n";

  private static void run(
      FaultyRails rails, int ranks, String settings, LocalCluster.Program program)
      throws Exception {
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, List.of(rails)),
        ranks,
        "transports = tcp\n" + settings,
        program);
  }

  @ParameterizedTest
  @ValueSource(strings = {"single", "per-rail"})
  void mixedTrafficIsRightOnThreeRails(String threading) throws Exception {
    FaultyRails rails = new FaultyRails(3);
    run(
        rails,
        3,
        Clusters.TINY + "rails.threading = " + threading,
        world -> MixedTrafficTest.mix(world, 11, 120));
    assertThat(List.of(rails.chunks(0), rails.chunks(1), rails.chunks(2))).doesNotContain(0L);
  }

  @Tag("large")
  @ParameterizedTest
  @CsvSource({"SILENT, per-rail", "BROKEN, single"})
  void eitherRailMayFailUnderTheOtherThreading(FaultyRails.Condition fault, String threading)
      throws Exception {
    eitherRailMayFailAndComeBackUnderAStream(fault, threading);
  }

  @ParameterizedTest
  @CsvSource({"SILENT, single", "BROKEN, per-rail"})
  void eitherRailMayFailAndComeBackUnderAStream(FaultyRails.Condition fault, String threading)
      throws Exception {
    FaultyRails rails = new FaultyRails(2);
    run(
        rails,
        3,
        Clusters.TINY + "rails { silence = 300ms, threading = " + threading + " }",
        world -> {
          for (int rail = 0; rail < 2; rail++) {
            int failing = rail;
            long before = rails.chunks(rail);
            streamUntil(world, () -> rails.chunks(failing) > before + 50);
            for (int burst = 0; burst < 4; burst++) {
              boolean cuts = world.rank() == 0 && burst == 1;
              stream(world, cuts ? () -> rails.set(failing, fault) : () -> {});
            }
            world.barrier().join();
            rails.set(rail, WORKING);
            awaitEveryLinkOn(world, rails, rail);
          }
        });
  }

  @Test
  void aLoneRailThatBreaksIsLinkedAgainWithNothingLost() throws Exception {
    FaultyRails rails = new FaultyRails(1);
    run(
        rails,
        2,
        Clusters.TINY,
        world -> {
          stream(world, () -> {});
          stream(world, world.rank() == 0 ? () -> breakBriefly(rails) : () -> {});
          stream(world, () -> {});
        });
    assertThat(rails.broken()).as("links that failed over").isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aLinkMayBreakWithAdvertisementsInFlight(int railCount) throws Exception {
    FaultyRails rails = new FaultyRails(railCount);
    run(
        rails,
        2,
        Clusters.TINY,
        world -> {
          for (int nth : new int[] {1, 2, 5}) {
            if (world.rank() == 0) {
              rails.breakAtAdvertisement(nth);
            }
            do {
              ReceiverFirstTest.storm(world, nth, 30);
            } while (world.allreduce(rails.hasBrokenAtAdvertisement() ? 1 : 0, Reduction.MIN).join()
                == 0);
          }
        });
  }

  private static void breakBriefly(FaultyRails rails) {
    rails.set(0, BROKEN);
    Thread.ofVirtual()
        .start(
            () -> {
              while (rails.broken() == 0) {
                LockSupport.parkNanos(1_000_000);
              }
              rails.set(0, WORKING);
            });
  }

  @Test
  void aPairOfRailsThatNeverMeetsIsLeftOut() throws Exception {
    FaultyRails rails = new FaultyRails(2);
    rails.set(0, SILENT);
    run(rails, 2, "", world -> stream(world, () -> {}));
    assertThat(rails.chunks(1)).isPositive();
  }

  @Test
  void aPeerWithNoWorkingRailFailsWithEachRailsCause() throws Exception {
    FaultyRails rails = new FaultyRails(2);
    rails.set(0, BROKEN);
    rails.set(1, BROKEN);
    List<String> messages = new CopyOnWriteArrayList<>();
    run(
        rails,
        2,
        "timeouts.unreachable = 1s",
        world ->
            assertThatThrownBy(world.barrier()::join)
                .isInstanceOfSatisfying(
                    RankFailedException.class, failure -> messages.add(failure.getMessage())));
    assertThat(messages).anyMatch(text -> text.matches(".*on rail0, .*; on rail1, .*"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "policy = round-robin | 200",
        "policy = weighted, weights = [{ match = rail0, weight = 3 }] | 300",
        "policy = per-rank | 0",
        "rules = [{ up-to = 1MiB, rails = [rail1] }, { rails = [rail0] }] | 400",
        "rules = [{ up-to = 2MiB, rails = [rail1] }] | 0"
      })
  void policiesAndRulesDivideAMessage(String rules, long chunksOnRail0) throws Exception {
    FaultyRails rails = new FaultyRails(2);
    long[] before = new long[2];
    run(
        rails,
        2,
        EQUAL_CHUNKS + "rails { silence = 1h, " + rules + " }",
        world -> {
          streamUntil(world, () -> rails.liveLinkEnds(0) + rails.liveLinkEnds(1) == 4);
          world.barrier().join();
          Buffer message = Buffer.of(new byte[400 * 4096]);
          if (world.rank() == 1) {
            Arrays.setAll(before, rails::chunks);
            world.receive(message, 0, 0).join();
          } else {
            world.send(message, 1, 0).join();
          }
        });
    assertThat(rails.chunks(0) - before[0]).isBetween(chunksOnRail0 - 2, chunksOnRail0 + 2);
    assertThat(rails.chunks(0) + rails.chunks(1) - before[0] - before[1]).isEqualTo(400);
  }

  /** Until then, failing the other rail would leave some pair with none. */
  private static void awaitEveryLinkOn(Communicator world, FaultyRails rails, int rail) {
    long before = rails.chunks(rail);
    streamUntil(world, () -> rails.chunks(rail) > before + 50 && rails.liveLinkEnds(rail) == 6);
  }

  private static void streamUntil(Communicator world, BooleanSupplier done) {
    do {
      stream(world, () -> {});
    } while (world.allreduce(done.getAsBoolean() ? 1 : 0, Reduction.MIN).join() == 0);
  }

  /** Numbered messages of all sizes round a ring, and a reduction that would show a duplicate. */
  private static void stream(Communicator world, Runnable midway) {
    int previous = (world.rank() + world.size() - 1) % world.size();
    List<Request<?>> requests = new ArrayList<>();
    List<int[]> received = new ArrayList<>();
    int[] sums = pattern(30_000, world.rank());
    requests.add(world.allreduce(Buffer.of(sums), Reduction.SUM));
    for (int i = 0; i < 40; i++) {
      int count = i % 4 == 0 ? 5000 + i : i;
      received.add(new int[count]);
      requests.add(world.receive(Buffer.of(received.getLast()), previous, Communicator.ANY_TAG));
      requests.add(world.send(Buffer.of(pattern(count, i)), (world.rank() + 1) % world.size(), i));
      if (i == 20) {
        midway.run();
      }
    }
    Request.all(requests).join();
    assertThat(sums).isEqualTo(CollectivesTest.sumOfPatterns(sums.length, world.size()));
    for (int i = 0; i < received.size(); i++) {
      assertThat(received.get(i)).isEqualTo(pattern(received.get(i).length, i));
    }
  }
}
