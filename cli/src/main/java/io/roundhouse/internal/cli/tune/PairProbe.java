package io.roundhouse.internal.cli.tune;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.cli.bench.ModelProbe;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.cli.bench.Trial;
import io.roundhouse.internal.cli.bench.UnavailableException;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.transport.PortAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures between rank 0 and one peer while the other ranks wait. All get the results. */
final class PairProbe {
  private static final int SMALL_MESSAGE = 8;
  private static final int FIRST_LARGE_MESSAGE = 16 << 10;
  private static final int LARGE_MESSAGE = 1 << 20;
  private static final double WARMING_BATCH_SECONDS = 0.01;
  private static final int MOST_SAMPLES = 15;
  private static final int CHUNKED_MESSAGE = 256 << 10;
  private static final List<Integer> COPIED_SIZES = List.of(32 << 10, 2 << 20, CHUNKED_MESSAGE);

  private final Communicator world;
  private final Communicator pair;
  private final boolean takesPart;
  private final Config config;
  private final Progress progress;

  /** Collective, like every method. */
  PairProbe(Communicator world, int peer, Config config, Progress progress) {
    this.world = world;
    this.config = config;
    this.progress = progress;
    takesPart = world.rank() == 0 || world.rank() == peer;
    pair = world.split(takesPart ? 0 : 1, world.rank()).join();
  }

  /** One rail by itself, given its ends at rank 0 and the peer. Nothing, if it does not work. */
  Optional<Profile.Rail> rail(
      PortAddress near, PortAddress far, double warmUpSeconds, double seconds) {
    double[] found = new double[3];
    if (takesPart) {
      Budget warmUp = Budget.of(pair, warmUpSeconds);
      try (Roundhouse job = NestedJob.start(pair, only(world.rank() == 0 ? near : far))) {
        progress.onWarmedUp("the rail " + near.name(), warmUp(job, warmUp));
        found = latencyGapAndRate(job, Budget.of(pair, seconds));
      } catch (UnavailableException | RoundhouseException e) {
        progress.leaveOut("the rail " + near.name(), String.valueOf(e.getMessage()));
      }
    }
    world.broadcast(Buffer.of(found), 0).join();
    return Optional.of(
            new Profile.Rail(
                near.transport(), near.name(), near.network(), found[0], found[1], found[2]))
        .filter(rail -> rail.latency() > 0);
  }

  Profile.Pipeline pipeline(double warmUpSeconds, double seconds) throws IOException {
    double[] found = takesPart ? pipeline(Budget.of(pair, warmUpSeconds), seconds) : new double[7];
    world.broadcast(Buffer.of(found), 0).join();
    return new Profile.Pipeline(
        found[0], found[1], found[2], (int) found[3], found[4], (int) found[5], (int) found[6]);
  }

  private double[] pipeline(Budget warmUp, double seconds) throws IOException {
    try (Roundhouse job = NestedJob.start(pair, config);
        ModelProbe probe = new ModelProbe(job, config)) {
      probe.sampleCopies(CHUNKED_MESSAGE);
      // The JIT has yet to see these chunk sizes, and would pass for a slow handshake.
      progress.onWarmedUp("the pipeline", Settling.await(warmUp, probe::rehearse));
      Budget budget = Budget.of(pair, seconds);
      double left = budget.secondsLeft();
      for (int round = 0; round < MOST_SAMPLES; round++) {
        probe.sampleMessages();
        probe.sampleCopies(COPIED_SIZES.get(round % COPIED_SIZES.size()));
        double before = left;
        left = budget.secondsLeft();
        if (left < before - left) {
          break;
        }
      }
      PipelineModel model = probe.model();
      PipelineModel.CopyRates copies = model.copiesAt(2L * CHUNKED_MESSAGE);
      // Ranks of one JVM send no chunks, so their timings say nothing of the best.
      boolean lends = job.rails().getFirst().transport().equals(Settings.IN_PROCESS);
      PipelineModel.Chunking best = lends ? probe.chunking() : model.bestChunking(probe.chunking());
      return new double[] {
        Math.min(copies.in(), copies.out()),
        model.gap(),
        model.handshake(),
        best.first(),
        best.growth(),
        best.largest(),
        Math.min(
            lends ? SettingsReader.read(config).messages().eagerLimit() : model.eagerLimit(best),
            SettingsReader.LARGEST_AUTO_EAGER_LIMIT)
      };
    }
  }

  /** The three kinds of traffic take turns, so that the JIT compiles for all of them at once. */
  private static boolean warmUp(Roundhouse job, Budget budget) {
    List<TrialTimes> kinds =
        Stream.of(
                Trial.pingPong(job, 0),
                Trial.stream(job, SMALL_MESSAGE),
                Trial.stream(job, FIRST_LARGE_MESSAGE))
            .map(trial -> new TrialTimes(trial, WARMING_BATCH_SECONDS))
            .toList();
    // A product, so that each kind counts alike.
    return Settling.await(
        budget, () -> kinds.stream().mapToDouble(TrialTimes::sample).reduce(1, (a, b) -> a * b));
  }

  private static double[] latencyGapAndRate(Roundhouse job, Budget budget) {
    double roundTrip = median(Trial.pingPong(job, 0), budget.secondsLeft() / 3);
    double burst = median(Trial.stream(job, SMALL_MESSAGE), budget.secondsLeft() / 4);
    double gap = Math.max(0, burst - roundTrip) / (Trial.STREAMED_MESSAGES - 1);

    // The largest messages of which a few streams fit in the time.
    int bytes = FIRST_LARGE_MESSAGE;
    while (bytes < LARGE_MESSAGE
        && 2 * Trial.stream(job, bytes).batchSeconds(1) * (TrialTimes.ENOUGH + 3)
            < budget.secondsLeft()) {
      bytes *= 2;
    }
    double stream = median(Trial.stream(job, bytes), budget.secondsLeft());
    return new double[] {roundTrip / 2, gap, (double) Trial.STREAMED_MESSAGES * bytes / stream};
  }

  private static double median(Trial trial, double seconds) {
    Budget budget = Budget.of(trial.world(), seconds);
    TrialTimes series = new TrialTimes(trial, Math.max(0, seconds) / MOST_SAMPLES / 1.5);
    do {
      series.sample();
    } while (series.count() < MOST_SAMPLES && series.sampleSeconds() < budget.secondsLeft());
    return series.seconds();
  }

  /** As the last entry of {@code hosts}, the choice wins over any that the user made for a host. */
  private Config only(PortAddress rail) {
    String glob = rail.name().replaceAll("[^\\w:.-]", "\\\\$0");
    List<Object> hosts = new ArrayList<>(config.getList("roundhouse.hosts"));
    hosts.add(
        Map.of(
            "match",
            "*",
            "transports",
            List.of(rail.transport()),
            "rails",
            Map.of("include", List.of(glob))));
    // A rail that leads nowhere must not use up the time.
    return ConfigFactory.parseString("roundhouse.timeouts { unreachable = 5s, close = 1s }")
        .withValue("roundhouse.hosts", ConfigValueFactory.fromIterable(hosts))
        .withFallback(config);
  }
}
