package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Measures the parameters of a {@link PipelineModel} between the two ranks of a job, each by a test
 * of its own. Every method is collective, and both ranks get the same model.
 */
public final class ModelProbe implements AutoCloseable {
  private static final int TINY_MESSAGE = 64;
  private static final int SMALL_CHUNK = 4 << 10;
  private static final int LARGE_CHUNK = 32 << 10;
  private static final int CHUNKED_MESSAGE = 512 << 10;

  private record Probe(Trial trial, Timings series) {
    double seconds() {
      return series.medianSeconds();
    }
  }

  private final boolean wired;
  private final RegistrationProbe registration;
  private final CopyProbe copies;
  private final List<CopyRates> copyRates = new ArrayList<>();
  private final Roundhouse job;
  private final Roundhouse smallChunks;
  private final Roundhouse largeChunks;
  private final Probe empty;
  private final Probe rendezvous;
  private final Probe manyChunks;
  private final Probe fewChunks;
  private final Probe stream;
  private final Chunking chunking;

  /**
   * Takes the job's own settings, and throws {@link UnavailableException} if a rank lacks memory.
   */
  public ModelProbe(Roundhouse job, Config config) throws IOException {
    this.job = job;
    Settings.Pipeline pipeline = SettingsReader.read(config).pipeline();
    wired = !job.rails().getFirst().transport().equals("shm");
    RegistrationProbe own =
        new Agreement(job.world())
            .open(() -> RegistrationProbe.measure(job.rails().getFirst()), _ -> {});
    copies = new CopyProbe(job.world(), !wired);
    smallChunks = withChunks(Chunking.fixed(SMALL_CHUNK, pipeline.window()), config);
    largeChunks = withChunks(Chunking.fixed(LARGE_CHUNK, pipeline.window()), config);
    empty = probe(job, Pair::pingPong, 0);
    rendezvous = probe(smallChunks, Pair::pingPong, TINY_MESSAGE);
    manyChunks = probe(smallChunks, Pair::pingPong, CHUNKED_MESSAGE);
    fewChunks = probe(largeChunks, Pair::pingPong, CHUNKED_MESSAGE);
    chunking = Protocol.chunkingOf(pipeline);
    stream = probe(job, Pair::oneWay, chunking.largest());
    registration =
        new RegistrationProbe(empty.trial.slowest(own.fixed()), empty.trial.slowest(own.perByte()));
  }

  /** The chunk sizes that the job's own settings give. */
  public Chunking chunking() {
    return chunking;
  }

  /** Runs the tests that send messages, for the JIT, and returns their time without keeping it. */
  public double rehearse() {
    double seconds = 0;
    for (Probe probe : probes()) {
      Timings discarded = new Timings();
      discarded.sample(probe.trial);
      seconds += discarded.medianSeconds();
    }
    return seconds;
  }

  /**
   * Runs the tests that send messages once more, and keeps their times. Samples that are spread
   * over time give a steadier model.
   */
  public void sampleMessages() {
    probes().forEach(probe -> probe.series.sample(probe.trial));
  }

  /** Measures the copy rates for a message of this size, in buffers that are reused. */
  public void sampleCopies(int bytes) {
    var _ =
        sampleCopies(
            new BufferRing(new Subject(job, Subject.Buffers.HEAP), bytes, 1),
            BufferRing.Reuse.REUSED);
  }

  CopyRates sampleCopies(BufferRing ring, BufferRing.Reuse reuse) {
    copyRates.add(copies.measure(ring, reuse));
    return copyRates.getLast();
  }

  /** From the medians of the samples, of which there must be one of each kind. */
  public PipelineModel model() {
    double latency = empty.seconds() / 2;
    double handshake = Math.max(0, rendezvous.seconds() / 2 - latency);
    int furtherChunks = CHUNKED_MESSAGE / SMALL_CHUNK - CHUNKED_MESSAGE / LARGE_CHUNK;
    double gap = Math.max(0, manyChunks.seconds() - fewChunks.seconds()) / 2 / furtherChunks;
    // A slow wire hides the gap, but each chunk still costs the host a grant.
    gap = wired ? Math.max(gap, latency) : gap;
    double wireRate = wired ? wireRate(gap) : 0;
    return new PipelineModel(
        CopyProbe.medians(copyRates),
        wireRate,
        gap,
        latency,
        handshake,
        registration.fixed(),
        registration.perByte());
  }

  private List<Probe> probes() {
    return wired
        ? List.of(empty, rendezvous, manyChunks, fewChunks, stream)
        : List.of(empty, rendezvous, manyChunks, fewChunks);
  }

  private Roundhouse withChunks(Chunking chunking, Config config) {
    return NestedJob.start(
        job.world(),
        ConfigFactory.parseString("roundhouse.messages.eager-limit = 0")
            .withFallback(Protocol.settingsFor(chunking))
            .withFallback(config));
  }

  /** A stream of cached chunks goes at the wire's pace, unless even those copy more slowly. */
  private double wireRate(double gap) {
    double chunk = stream.seconds() / Pair.WINDOW;
    return chunking.largest() / Math.max(chunk - gap, chunk / 2);
  }

  private static Probe probe(Roundhouse job, BiFunction<Subject, Integer, Pair> pair, int bytes) {
    Pair exchange = pair.apply(new Subject(job, Subject.Buffers.HEAP), bytes);
    return new Probe(new Trial(job.world(), exchange), new Timings());
  }

  @Override
  public void close() {
    smallChunks.close();
    largeChunks.close();
  }
}
