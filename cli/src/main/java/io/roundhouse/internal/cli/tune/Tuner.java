package io.roundhouse.internal.cli.tune;

import com.typesafe.config.Config;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.cli.bench.Units;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.ProfileFile;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import io.roundhouse.internal.schedules.model.Predictor;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.roster.RailPair;
import io.roundhouse.internal.transport.roster.Roster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures a profile within a time. Every rank runs it, and gets the same measurements. */
final class Tuner {
  // Shares of the time. A warm-up ends early once it has settled. The collectives get what is left.
  private static final double RAILS_WARM_UP = 0.2;
  private static final double RAILS = 0.05;
  private static final double PIPELINE_WARM_UP = 0.1;
  private static final double PIPELINE = 0.04;
  private static final double COLLECTIVES_WARM_UP = 0.2;
  private static final double RESERVE = 0.02;

  /** A timed batch's share: 50 ms of the default two minutes. */
  private static final double BATCH = 1 / 2400.0;

  private final Communicator world;
  private final Config config;
  private final double seconds;
  private final Budget budget;
  private final Progress progress;
  private final Roster roster;
  private final Placement placement;

  /** Collective. The settings are complete, and name no profile. */
  Tuner(Communicator world, Config config, Duration time, Progress progress) {
    this.world = world;
    this.config = config;
    this.progress = progress;
    seconds = world.allreduce(Math.max(1e-3, time.toMillis() / 1e3), Reduction.MIN).join();
    budget = Budget.of(world, seconds * (1 - RESERVE));
    roster = NestedJob.rosterOfRankZero(world, config);
    placement = Job.placementOf(roster);
  }

  Profile measure() throws IOException {
    int hosts = (int) placement.hostOfRank().stream().distinct().count();
    progress.say("measuring %d ranks on %d host(s)".formatted(world.size(), hosts));

    int peer = farthestPeer();
    PairProbe probe = new PairProbe(world, peer, config, progress);
    List<Profile.Rail> rails = rails(probe, peer);
    if (rails.isEmpty()) {
      throw new IOException("no rail could be measured: " + String.join("; ", progress.leftOut()));
    }
    double bytesPerSecond = rails.stream().mapToDouble(Profile.Rail::bytesPerSecond).sum();

    Profile.Pipeline pipeline = probe.pipeline(seconds * PIPELINE_WARM_UP, seconds * PIPELINE);
    progress.say(
        "pipeline: chunks from %s to %s"
            .formatted(Units.size(pipeline.firstChunk()), Units.size(pipeline.largestChunk())));

    // The ranks' clocks differ, and their profiles must not.
    long now = world.allreduce(Instant.now().getEpochSecond(), Reduction.MAX).join();
    var origin = new Profile.Origin(Instant.ofEpochSecond(now), world.size(), hosts);
    Profile bare = new Profile(origin, List.copyOf(rails), pipeline, List.of());
    return new Profile(
        origin,
        bare.rails(),
        pipeline,
        curves(bare, bytesPerSecond).stream()
            .sorted(Comparator.comparing(Profile.Curve::operation))
            .map(curve -> signed(curve, bare))
            .toList());
  }

  /** On another host if there is one, or else in another JVM. */
  private int farthestPeer() {
    return Stream.of(placement.hostOfRank(), placement.jvmOfRank())
        .flatMap(
            places ->
                IntStream.range(1, places.size())
                    .filter(rank -> !places.get(rank).equals(places.getFirst()))
                    .boxed())
        .findFirst()
        .orElse(1);
  }

  private List<Profile.Rail> rails(PairProbe probe, int peer) {
    List<Profile.Rail> rails = new ArrayList<>();
    List<RailPair> pairs =
        roster.pairs().get(peer).stream().filter(pair -> !pair.isReserve()).toList();
    for (RailPair pair : pairs) {
      PortAddress near = roster.railsOf(0).get(pair.local());
      PortAddress far = roster.railsOf(peer).get(pair.remote());
      probe
          .rail(near, far, seconds * RAILS_WARM_UP / pairs.size(), seconds * RAILS / pairs.size())
          .ifPresent(
              rail -> {
                rails.add(rail);
                progress.say(
                    "rail %s: latency %s, gap %s, %s"
                        .formatted(
                            rail.name(),
                            Units.time(rail.latency()),
                            Units.time(rail.gap()),
                            Units.rate(rail.bytesPerSecond())));
              });
    }
    return rails;
  }

  private List<Profile.Curve> curves(Profile bare, double bytesPerSecond) {
    Config tuned = ProfileFile.asSettings(bare).withFallback(config);
    try (Lineup lineup = new Lineup()) {
      lineup.start(tuned, budget, progress);
      Race race = new Race(lineup.entrants(), limits(bytesPerSecond), progress);
      progress.say("warming up %d algorithms".formatted(lineup.entrants().size()));
      double allowed = Math.min(seconds * COLLECTIVES_WARM_UP, budget.secondsLeft() / 2);
      progress.onWarmedUp("the collectives", race.warmUp(Budget.of(world, allowed)));
      return race.run(budget);
    }
  }

  /** The ranks of a host share its ports and its memory, and algorithms need scratch space. */
  private Race.Limits limits(double bytesPerSecond) {
    List<Integer> hosts = placement.hostOfRank();
    int sharing =
        world
            .allreduce(Collections.frequency(hosts, hosts.get(world.rank())), Reduction.MAX)
            .join();
    long heap = world.allreduce(Runtime.getRuntime().maxMemory(), Reduction.MIN).join();
    return new Race.Limits(
        placement, bytesPerSecond / sharing, heap / Math.max(4, sharing), seconds * BATCH);
  }

  private static Profile.Curve signed(Profile.Curve curve, Profile bare) {
    if (!curve.operation().equals(Operation.ALLTOALL.key())) {
      return curve;
    }
    Predictor predictor = new Predictor(bare);
    int ranks = bare.origin().ranks();
    Optional<Profile.Signature> signature =
        SignatureFit.of(
            curve.samples(),
            ranks,
            bytes ->
                predictor.contentionFreeSeconds(
                    EqualBlocks.shape(Operation.ALLTOALL, ranks, bytes),
                    predictor.placement(ranks),
                    curve.algorithm()));
    return new Profile.Curve(curve.operation(), curve.algorithm(), curve.samples(), signature);
  }
}
