package io.roundhouse;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Clusters and data for tests. The lab picks the transport with a system property. */
final class Clusters {
  /** Small enough that short messages wrap the rings, run out of slots and take many chunks. */
  static final String TINY =
      """
      messages { eager-limit = 256, ring-size = 4KiB }
      pipeline { first-chunk = 192, largest-chunk = 4KiB, slots = 3, window = 2 }
      """;

  private Clusters() {}

  /** The timeout allows for emulation. */
  static LocalCluster of(int ranks, String settings) {
    return LocalCluster.of(ranks).withConfig(parse(settings)).withTimeout(Duration.ofMinutes(3));
  }

  static LocalCluster of(int ranks) {
    return of(ranks, "");
  }

  /** Runs ranks that start with some of the library's test hooks bound. */
  static void runScoped(
      ScopedValue.Carrier hooks, int ranks, String settings, LocalCluster.Program program)
      throws Exception {
    run(hooks, Bootstraps.inProcess(ranks), parse(settings), program);
  }

  /** Runs ranks that take themselves for threads of several JVMs, with the default transports. */
  static void runInJvms(
      ScopedValue.Carrier hooks,
      List<Integer> jvmOfRank,
      String settings,
      LocalCluster.Program program)
      throws Exception {
    run(
        hooks,
        Bootstraps.inProcess(jvmOfRank.size()).stream()
            .<Bootstrap>map(real -> new InJvm(real, "jvm " + jvmOfRank.get(real.rank())))
            .toList(),
        ConfigFactory.parseString("roundhouse {\n" + settings + "\n}"),
        program);
  }

  private record InJvm(Bootstrap real, String jvm) implements Bootstrap {
    @Override
    public int rank() {
      return real.rank();
    }

    @Override
    public int size() {
      return real.size();
    }

    @Override
    public JobSecret secret() {
      return real.secret();
    }

    @Override
    public List<byte[]> allgather(byte[] card, Duration timeout) {
      return real.allgather(card, timeout);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private static void run(
      ScopedValue.Carrier hooks,
      List<Bootstrap> ranks,
      Config settings,
      LocalCluster.Program program)
      throws Exception {
    Config config = settings.withFallback(ConfigFactory.load());
    ExecutorService threads = Executors.newCachedThreadPool();
    CompletionService<Object> finished = new ExecutorCompletionService<>(threads);
    // Noted before the close, which would fail other ranks and hide the cause.
    CompletableFuture<Object> firstFailure = new CompletableFuture<>();
    try {
      for (Bootstrap bootstrap : ranks) {
        var unused =
            finished.submit(
                () -> {
                  try (Roundhouse job =
                      hooks
                          .where(Startup.BOOTSTRAP, bootstrap)
                          .call(() -> Roundhouse.start(config))) {
                    try {
                      program.run(job.world());
                    } catch (Exception | Error e) {
                      firstFailure.completeExceptionally(e);
                    }
                  }
                  return null;
                });
      }
      for (int rank = 0; rank < ranks.size(); rank++) {
        Future<Object> ended = finished.poll(3, TimeUnit.MINUTES);
        firstFailure.getNow(null);
        Objects.requireNonNull(ended, "a rank hangs").get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static Config parse(String settings) {
    // Without this, a cluster would use the in-process transport.
    Config usual = ConfigFactory.parseString("roundhouse.transports = [shm, verbs, tcp]");
    return ConfigFactory.parseString("roundhouse {\n" + settings + "\n}")
        .withFallback(ConfigFactory.systemProperties().withOnlyPath("roundhouse.transports"))
        .withFallback(usual);
  }

  static int[] pattern(int count, int seed) {
    return IntStream.range(0, count).map(i -> i * 31 + seed * 1_000_003 + 1).toArray();
  }
}
