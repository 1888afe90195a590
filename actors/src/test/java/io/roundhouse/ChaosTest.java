package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.roundhouse.ChaosPlan.Kind;
import io.roundhouse.ChaosPlan.Mishap;
import io.roundhouse.ChaosPlan.Network;
import io.roundhouse.internal.job.Job;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills, pauses, rail cuts, partitions, time limits, stack overflows and failed allocations over
 * random checked operations. The properties {@code chaos.first} and {@code chaos.count} choose the
 * seeds of the large run, and {@code chaos.network} keeps only those on one network.
 */
class ChaosTest {
  private static final Duration HANG = Duration.ofSeconds(40);
  private static final Map<String, Integer> TALLY = new TreeMap<>();

  private static final List<WeakReference<Job>> JOBS = new CopyOnWriteArrayList<>();
  private static long directBytesBefore;

  @BeforeAll
  static void openWhatTheJvmKeeps() throws IOException {
    new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).close();
    Clusters.of(2, "transports = tcp").run(world -> world.barrier().join());
    directBytesBefore = directBytes();
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }

  @AfterAll
  static void heapAndNativeMemoryComeBack() throws Exception {
    System.out.println("Chaos: " + TALLY);
    long allowed = directBytesBefore + (1 << 20);
    for (int tries = 0; tries < 50 && (!JOBS.isEmpty() || directBytes() > allowed); tries++) {
      System.gc();
      Thread.sleep(100);
      JOBS.removeIf(job -> job.refersTo(null));
    }
    assertThat(JOBS).as("jobs that are still reachable").isEmpty();
    assertThat(directBytes()).as("direct memory").isLessThanOrEqualTo(allowed);
  }

  static LongStream manySeeds() {
    Long first = Long.getLong("chaos.first");
    return first != null
        ? seedsFrom(first)
        : LongStream.concat(seedsFrom(100), seedsFrom(ChaosPlan.FIRST_MIXED_SEED));
  }

  private static LongStream seedsFrom(long first) {
    String network = System.getProperty("chaos.network", "");
    return LongStream.iterate(first, seed -> seed + 1)
        .filter(
            seed -> network.isEmpty() || ChaosPlan.of(seed).network() == Network.valueOf(network))
        .limit(Long.getLong("chaos.count", 60));
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {3, 7, 12, 15, 16, 20, 1062, 1140, 2726, 2862, 21524})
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
    Split split = new Split(network.rails);
    try (ControlRails control = new ControlRails();
        Mishaps mishaps = new Mishaps(plan, network.rails, split, control)) {
      LocalCluster.Program program =
          world -> {
            JOBS.add(new WeakReference<>(world.members.job));
            if (plan.cutsBothRails() && !plan.silences()) {
              meetEveryRank(world);
              met.await();
            }
            histories.put(world.rank(), new ChaosRank(plan, mishaps, world).run());
          };
      ScopedValue.Carrier hooks =
          split.hooks(
              network, usual -> plan.has(Kind.DEAD_RAIL) ? control.inPlaceOf(usual) : usual);
      LocalCluster.Program rank = plan.allocates() ? Mirror.inAllocatedMemory(program) : program;
      if (plan.jvmOfRank().isEmpty()) {
        Clusters.runScoped(hooks, plan.ranks(), plan.settings(), rank);
      } else {
        Clusters.runInJvms(hooks, plan.jvmOfRank(), plan.settings(), rank);
      }
      assertOneTeam(histories.values());
      histories.keySet().removeIf(mishaps::hasKilled);
      if (plan.silences()) {
        boolean finished =
            histories.values().stream().anyMatch(history -> !history.contains(ChaosRank.STOPPED));
        TALLY.merge(
            "silences %s a majority that %s team survived"
                .formatted(mishaps.leavesMajority() ? "with" : "without", finished ? "one" : "no"),
            1,
            Integer::sum);
        assertThat(finished || !mishaps.leavesMajority() || plan.heals())
            .as("a majority goes on, in %s", histories)
            .isTrue();
      } else {
        assertThat(histories.values().stream().distinct())
            .as("the survivors' histories")
            .hasSizeLessThanOrEqualTo(1);
      }
      tally(plan, mishaps.injected());
    }
    assertThat(network.held()).as("devices, allocations and registrations").isZero();
    leaks.assertNone();
  }

  /** A rank may have stopped early, but what it agreed to until then is what all others did. */
  private static void assertOneTeam(Collection<List<String>> histories) {
    List<List<String>> agreed =
        histories.stream()
            .map(
                history ->
                    history.stream().filter(step -> !step.equals(ChaosRank.STOPPED)).toList())
            .toList();
    List<String> longest = Collections.max(agreed, Comparator.comparingInt(List::size));
    assertThat(agreed)
        .as("all ranks' histories")
        .allMatch(history -> history.equals(longest.subList(0, history.size())));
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
    TALLY.merge(
        "seeds with threads",
        Set.copyOf(plan.jvmOfRank()).size() < plan.jvmOfRank().size() ? 1 : 0,
        Integer::sum);
    TALLY.merge("seeds with time limits", plan.limitsTime() ? 1 : 0, Integer::sum);
    TALLY.merge("seeds with the least settings", plan.leastSettings() ? 1 : 0, Integer::sum);
    for (Mishap mishap : injected) {
      TALLY.merge(mishap.kind().name(), 1, Integer::sum);
      if (mishap.kind() == Kind.KILL && mishap.rank() == 0) {
        TALLY.merge("KILL of rank 0", 1, Integer::sum);
      }
    }
  }
}
