package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.roundhouse.ChaosPlan.Kind;
import io.roundhouse.ChaosPlan.Mishap;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills, pauses, rail cuts and slow receivers over random checked operations. The properties {@code
 * chaos.first} and {@code chaos.count} choose the seeds of the large run.
 */
class ChaosTest {
  private static final Duration HANG = Duration.ofSeconds(40);
  private static final Map<String, Integer> TALLY = new TreeMap<>();

  @BeforeAll
  static void openWhatTheJvmKeeps() {
    Clusters.of(2, "transports = tcp").run(world -> world.barrier().join());
  }

  @AfterAll
  static void report() {
    System.out.println("Chaos: " + TALLY);
  }

  static LongStream manySeeds() {
    long first = Long.getLong("chaos.first", 100);
    return LongStream.range(first, first + Long.getLong("chaos.count", 60));
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {3, 7, 12, 15, 16, 20})
  void everyRequestEndsRightAndNothingIsLeft(long seed) {
    ChaosPlan plan = ChaosPlan.of(seed);
    try {
      assertTimeoutPreemptively(HANG, () -> run(plan));
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("Seed " + seed + " failed: " + plan, e);
    }
  }

  @Tag("large")
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("manySeeds")
  void soItIsForManySeeds(long seed) {
    everyRequestEndsRightAndNothingIsLeft(seed);
  }

  private static void run(ChaosPlan plan) throws Exception {
    Leaks leaks = new Leaks();
    ChaosNetwork network = new ChaosNetwork(plan);
    Map<Integer, List<String>> histories = new ConcurrentHashMap<>();
    CyclicBarrier met = new CyclicBarrier(plan.ranks());
    try (Mishaps mishaps = new Mishaps(plan, network.rails)) {
      LocalCluster.Program program =
          world -> {
            if (plan.cutsBothRails()) {
              meetEveryRank(world);
              met.await();
            }
            histories.put(world.rank(), new ChaosRank(plan, mishaps, world).run());
          };
      Clusters.runScoped(
          ScopedValue.where(RailSurvey.TRANSPORTS, List.of(network)),
          plan.ranks(),
          plan.settings(),
          plan.allocates() ? Mirror.inAllocatedMemory(program) : program);
      histories.keySet().removeIf(mishaps::hasKilled);
      assertThat(histories.values().stream().distinct()).as("the survivors' histories").hasSize(1);
      tally(plan, mishaps.injected());
    }
    assertThat(network.held()).as("devices, allocations and registrations").isZero();
    leaks.assertNone();
  }

  private static void meetEveryRank(Communicator world) {
    List<Request<?>> requests = new ArrayList<>();
    for (int peer = 0; peer < world.size(); peer++) {
      requests.add(world.send(Buffer.empty(), peer, 0));
      requests.add(world.receive(Buffer.empty(), peer, 0));
    }
    Request.all(requests).join();
  }

  private static void tally(ChaosPlan plan, List<Mishap> injected) {
    TALLY.merge("seeds on " + plan.network(), 1, Integer::sum);
    for (Mishap mishap : injected) {
      TALLY.merge(mishap.kind().name(), 1, Integer::sum);
      if (mishap.kind() == Kind.KILL && mishap.rank() == 0) {
        TALLY.merge("KILL of rank 0", 1, Integer::sum);
      }
    }
  }
}
