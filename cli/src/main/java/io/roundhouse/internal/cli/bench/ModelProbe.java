package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Measures the parameters of a {@link PipelineModel} between the two ranks of a job, each by a test
 * of its own. Every method is collective, and both ranks get the same model.
 */
public final class ModelProbe implements AutoCloseable {
  private static final int TINY_CHUNK = 64;
  private static final int TINY_CHUNKS = 128;

  private record Probe(Trial trial, Series series) {
    void sample() {
      series.sample(trial);
    }

    double seconds() {
      return series.medianSeconds();
    }
  }

  private final boolean wired;
  private final RegistrationProbe registration;
  private final CopyProbe copies;
  private final Roundhouse tinyChunks;
  private final Probe empty;
  private final Probe oneChunk;
  private final Probe manyChunks;
  private final Probe stream;
  private final int streamedChunk;

  /**
   * Prepares the tests.
   *
   * @param config the job's settings
   * @param coldBytes a buffer of this size, a power of two, fits no cache
   * @throws UnavailableException if a rank lacks the resources
   */
  public ModelProbe(Roundhouse job, Config config, int coldBytes) throws IOException {
    Settings.Pipeline pipeline = SettingsReader.read(config).pipeline();
    wired = !isOnSharedMemory(job);
    RegistrationProbe own =
        new Agreement(job.world())
            .open(() -> RegistrationProbe.measure(job.rails().getFirst()), _ -> {});
    copies = new CopyProbe(job.world(), !wired, coldBytes);
    Chunking tiny = Protocol.chunkingOf(pipeline, !wired).resized(TINY_CHUNK, 1, 4096);
    tinyChunks =
        NestedJob.start(
            job.world(),
            ConfigFactory.parseString("roundhouse.messages.eager-limit = 0")
                .withFallback(Protocol.settingsFor(tiny))
                .withFallback(config));
    empty = probe(job, Pair::pingPong, 0);
    oneChunk = probe(tinyChunks, Pair::pingPong, TINY_CHUNK);
    manyChunks = probe(tinyChunks, Pair::pingPong, (1 + TINY_CHUNKS) * TINY_CHUNK);
    streamedChunk = pipeline.largestChunk();
    stream = probe(job, Pair::oneWay, streamedChunk);
    registration =
        new RegistrationProbe(empty.trial.slowest(own.fixed()), empty.trial.slowest(own.perByte()));
  }

  static boolean isOnSharedMemory(Roundhouse job) {
    return job.rails().getFirst().transport().equals("shm");
  }

  /** Runs the tests that send messages, for the JIT, and keeps no time. */
  public void rehearse() {
    for (Probe probe : List.of(empty, oneChunk, manyChunks)) {
      new Series().sample(probe.trial);
    }
  }

  /** Runs each test once more. Samples that are spread over time give a steadier model. */
  public void sample() {
    copies.sample();
    for (int repeat = 0; repeat < 3; repeat++) {
      empty.sample();
      oneChunk.sample();
      manyChunks.sample();
      if (wired) {
        stream.sample();
      }
    }
  }

  /** From the medians of the samples, of which there must be one. */
  public PipelineModel model() {
    double latency = empty.seconds() / 2;
    double handshake = Math.max(0, oneChunk.seconds() / 2 - latency);
    double gap = Math.max(0, manyChunks.seconds() - oneChunk.seconds()) / 2 / TINY_CHUNKS;
    double wireRate = wired ? wireRate(gap) : 0;
    return new PipelineModel(
        copies.medians(),
        wireRate,
        gap,
        latency,
        handshake,
        registration.fixed(),
        registration.perByte());
  }

  /** A stream of cached chunks goes at the wire's pace, unless even those copy more slowly. */
  private double wireRate(double gap) {
    double chunk = stream.seconds() / Pair.WINDOW;
    return streamedChunk / Math.max(chunk - gap, chunk / 2);
  }

  private static Probe probe(Roundhouse job, BiFunction<Subject, Integer, Pair> pair, int bytes) {
    Pair exchange = pair.apply(new Subject(job, Subject.Buffers.HEAP), bytes);
    return new Probe(new Trial(job.world(), exchange), new Series());
  }

  @Override
  public void close() {
    tinyChunks.close();
  }
}
