package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.cli.bench.ProtocolResults.Point;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Times every protocol between two ranks, each in a job of its own. A machine's speed drifts, so
 * the protocols take short turns, and the run sweeps over the sizes several times.
 */
final class ProtocolRace implements AutoCloseable {
  private static final Duration VISIT = Duration.ofMillis(1500);
  private static final int LEAST_ROUNDS = 3;

  /** Bounds the buffers of tiny messages, which then stay cached. */
  private static final int MOST_PAIRS = 1024;

  private record Cell(Protocol protocol, Reuse reuse, int bytes) {}

  private record Turn(Trial trial, Timings series) {}

  /** All protocols at one size, with one kind of buffer. */
  private record Heat(List<Turn> turns, BufferRing arrays, Reuse reuse) {}

  private record Column(Reuse reuse, long bytes) {}

  private final Roundhouse job;
  private final Config config;
  private final Settings settings;
  private final int coldBytes;
  private final Map<Protocol, Roundhouse> jobs = new LinkedHashMap<>();
  private final Map<Cell, Timings> cells = new LinkedHashMap<>();

  /** Measured between each column's own rounds, so at the speed that the machine had then. */
  private final Map<Column, List<CopyRates>> copyRates = new HashMap<>();

  /** Seeded, so that both ranks take the turns in the same order. */
  private final Random order = new Random(0);

  /** Fresh buffers come round again after {@code coldBytes}, a power of two. */
  ProtocolRace(Roundhouse job, Config config, int coldBytes) {
    this.job = job;
    this.config = config;
    this.coldBytes = coldBytes;
    settings = SettingsReader.read(config);
  }

  /** Collective. {@code omissions} hears why a protocol cannot take part. */
  ProtocolResults run(List<Integer> sizes, Duration time, Consumer<String> omissions)
      throws IOException {
    try (ModelProbe probe = new ModelProbe(job, config)) {
      for (Protocol protocol : Protocol.all(probe.chunking(), Collections.max(sizes))) {
        try {
          jobs.put(protocol, open(protocol));
        } catch (UnavailableException e) {
          omissions.accept(protocol.name() + " is left out: " + e.getMessage());
        }
      }
      visit(Collections.min(sizes), heat -> warmUp(heat.turns(), probe, time.dividedBy(4)));
      cells.clear();
      long sweeps = Math.max(1, time.dividedBy(VISIT));
      for (long sweep = 0; sweep < sweeps; sweep++) {
        for (int bytes : sizes) {
          Duration each = time.dividedBy(2 * sweeps);
          visit(bytes, heat -> takeTurns(heat, probe, each, Math.ceilDiv(LEAST_ROUNDS, sweeps)));
        }
      }
      return results(sizes, probe.model(), probe.chunking());
    }
  }

  private Roundhouse open(Protocol protocol) {
    // Roomy rings would else carry the middling sizes eagerly, whatever the protocol.
    Config pinned =
        config.withValue(
            "roundhouse.messages.eager-limit",
            ConfigValueFactory.fromAnyRef(settings.messages().eagerLimit()));
    return switch (protocol.kind()) {
      case SUPERPIPELINE, ZERO_COPY -> NestedJob.start(job.world(), pinned);
      case COPY_THEN_SEND, FIXED ->
          NestedJob.start(
              job.world(), Protocol.settingsFor(protocol.chunking()).withFallback(pinned));
      case REGISTERING ->
          ScopedValue.where(Startup.REGISTER_EACH_MESSAGE, true)
              .call(() -> NestedJob.start(job.world(), pinned));
    };
  }

  private void visit(int bytes, Consumer<Heat> action) {
    List<Subject> allocators = new ArrayList<>();
    try {
      BufferRing arrays =
          new BufferRing(new Subject(job, Subject.Buffers.HEAP), bytes, pairs(bytes));
      Map<Protocol, BufferRing> allocated = new HashMap<>();
      jobs.forEach(
          (protocol, own) -> {
            if (protocol.allocates()) {
              allocators.add(new Subject(own, Subject.Buffers.ALLOCATED));
              allocated.put(protocol, touchedRing(allocators.getLast(), bytes));
            }
          });
      for (Reuse reuse : Reuse.values()) {
        List<Turn> turns = new ArrayList<>();
        jobs.forEach(
            (protocol, own) -> {
              BufferRing ring = allocated.getOrDefault(protocol, arrays);
              Timings series =
                  cells.computeIfAbsent(new Cell(protocol, reuse, bytes), _ -> new Timings());
              turns.add(
                  new Turn(new Trial(own.world(), ring.pingPong(own.world(), reuse)), series));
            });
        action.accept(new Heat(turns, arrays, reuse));
      }
    } finally {
      allocators.forEach(Subject::close);
    }
  }

  /** A peer's first read of a shared page is a fault, which is no part of the protocol. */
  private BufferRing touchedRing(Subject subject, int bytes) {
    BufferRing ring = new BufferRing(subject, bytes, pairs(bytes));
    Workload lap = ring.pingPong(subject.world(), Reuse.FRESH);
    for (int pair = 0; pair < pairs(bytes); pair++) {
      lap.run();
    }
    return ring;
  }

  private void warmUp(List<Turn> turns, ModelProbe probe, Duration period) {
    Workload round =
        () -> {
          turns.forEach(turn -> turn.series.sample(turn.trial));
          probe.rehearse();
        };
    var _ = new Stopwatch(period).warmUp(new Trial(job.world(), round));
  }

  private void takeTurns(Heat heat, ModelProbe probe, Duration time, long leastRounds) {
    List<Turn> turns = heat.turns();
    List<CopyRates> rates =
        copyRates.computeIfAbsent(
            new Column(heat.reuse(), heat.arrays().bytes()), _ -> new ArrayList<>());
    for (Turn turn : turns) {
      if (turn.series.isEmpty()) {
        Workload exchange = turn.trial.exchange();
        exchange.wipe();
        exchange.run();
        exchange.check();
      }
    }
    long start = System.nanoTime();
    Trial clock = turns.getFirst().trial;
    for (long round = 0;
        round < leastRounds || clock.slowest((double) (System.nanoTime() - start)) < time.toNanos();
        round++) {
      Collections.shuffle(turns, order);
      turns.forEach(turn -> turn.series.sample(turn.trial));
      rates.add(probe.sampleCopies(heat.arrays(), heat.reuse()));
    }
    probe.sampleMessages();
  }

  private int pairs(int bytes) {
    return Math.clamp(Math.ceilDiv(coldBytes, bytes), 2, MOST_PAIRS);
  }

  private ProtocolResults results(List<Integer> sizes, PipelineModel model, Chunking own) {
    List<Point> points = new ArrayList<>();
    for (Reuse reuse : Reuse.values()) {
      for (int bytes : sizes) {
        List<Cell> rivals = jobs.keySet().stream().map(it -> new Cell(it, reuse, bytes)).toList();
        double[] roundTrips = Timings.medianSeconds(rivals.stream().map(cells::get).toList());
        for (int i = 0; i < roundTrips.length; i++) {
          Cell cell = rivals.get(i);
          double measured = 2.0 * bytes / roundTrips[i] / 1e6;
          points.add(
              new Point(cell.protocol, reuse, bytes, measured, bytes / predict(model, cell) / 1e6));
        }
      }
    }
    return new ProtocolResults(points, model, own);
  }

  private double predict(PipelineModel overall, Cell cell) {
    PipelineModel model =
        overall.withCopies(
            CopyProbe.medians(
                Objects.requireNonNull(copyRates.get(new Column(cell.reuse, cell.bytes)))));
    long footprint = model.copies().getFirst().footprint();
    return cell.bytes <= settings.messages().eagerLimit()
        ? model.eagerSeconds(cell.bytes, footprint)
        : cell.protocol.predictedSeconds(model, cell.bytes, footprint);
  }

  @Override
  public void close() {
    jobs.values().forEach(Roundhouse::close);
  }
}
