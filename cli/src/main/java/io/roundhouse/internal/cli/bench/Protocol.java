package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A way to move a large message: the real path, with other settings or other buffers. */
record Protocol(String name, Kind kind, Chunking chunking) {
  private static final List<Integer> FIXED_KIB = List.of(16, 32, 64, 128, 256, 1024);
  private static final int PAGE_BYTES = 4096;

  enum Kind {
    SUPERPIPELINE,
    COPY_THEN_SEND,
    FIXED,
    ZERO_COPY,
    REGISTERING
  }

  /** The chunking of a job with these settings. */
  static Chunking chunkingOf(Settings.Pipeline own) {
    return new Chunking(own.firstChunk(), own.growth(), own.largestChunk(), own.window());
  }

  static List<Protocol> all(Chunking growing, int largestMessage) {
    Chunking whole = Chunking.fixed(Math.ceilDiv(largestMessage, PAGE_BYTES) * PAGE_BYTES, 1);
    List<Protocol> all = new ArrayList<>();
    all.add(new Protocol("superpipeline", Kind.SUPERPIPELINE, growing));
    all.add(new Protocol("copy-then-send", Kind.COPY_THEN_SEND, whole));
    for (int kib : FIXED_KIB) {
      all.add(
          new Protocol("fixed-" + kib + "k", Kind.FIXED, growing.resized(kib << 10, 1, kib << 10)));
    }
    all.add(new Protocol("zero-copy", Kind.ZERO_COPY, growing));
    all.add(new Protocol("zero-copy-registering", Kind.REGISTERING, growing));
    return all;
  }

  /** Two ranks fill no more slots than a window, and the others would only pin memory. */
  static Config settingsFor(Chunking chunking) {
    return ConfigFactory.parseMap(
            Map.of(
                "first-chunk",
                chunking.first(),
                "growth",
                chunking.growth(),
                "largest-chunk",
                chunking.largest(),
                "window",
                chunking.window(),
                "slots",
                chunking.window()))
        .atPath("roundhouse.pipeline");
  }

  boolean allocates() {
    return kind == Kind.ZERO_COPY || kind == Kind.REGISTERING;
  }

  double predictedSeconds(PipelineModel model, int bytes, long footprint) {
    return switch (kind) {
      case SUPERPIPELINE, COPY_THEN_SEND, FIXED ->
          model.pipelinedSeconds(bytes, footprint, chunking);
      case ZERO_COPY -> model.zeroCopySeconds(bytes, footprint);
      case REGISTERING -> model.registeringSeconds(bytes, footprint);
    };
  }
}
