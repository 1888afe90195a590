package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.cli.bench.ProtocolResults.Point;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Prints the results of {@code bench protocols}. */
record ProtocolReport(ProtocolResults results, PrintStream out) {
  private static final int HEADLINE_BYTES = 4 << 20;

  /** Without a space, as in the settings. */
  static String size(long bytes) {
    return Units.size(bytes).replace(" ", "");
  }

  void printRows() {
    for (Point point : results.points()) {
      String test = point.protocol().name() + "/" + point.reuse();
      out.printf(Locale.ROOT, "%s,%d,%.3f%n", test, point.bytes(), point.measured());
      out.printf(Locale.ROOT, "%s/model,%d,%.3f%n", test, point.bytes(), point.predicted());
    }
  }

  void printText() {
    for (Reuse reuse : Reuse.values()) {
      printTable(reuse, "measured", Point::measured);
      printTable(reuse, "by the model", Point::predicted);
    }
    printParameters(results.model());
    printSettings(results.model());
    printSummary();
  }

  private void printTable(Reuse reuse, String source, ToDoubleFunction<Point> value) {
    out.printf("%nMB/s with %s buffers, %s%n%-22s", reuse, source, "");
    results.sizes().forEach(bytes -> out.printf(" %7s", size(bytes)));
    for (Protocol protocol : results.protocols()) {
      out.printf("%n%-22s", protocol.name());
      for (Point point : results.curve(protocol, reuse)) {
        double rate = value.applyAsDouble(point);
        out.printf(Locale.ROOT, rate < 100 ? " %7.2f" : " %7.0f", rate);
      }
    }
    out.println();
  }

  private void printParameters(PipelineModel model) {
    out.printf("%nThe model's parameters%n");
    out.printf(
        Locale.ROOT,
        "  latency %.2f us, handshake %.2f us, gap %.2f us%n",
        model.latency() * 1e6,
        model.handshake() * 1e6,
        model.gap() * 1e6);
    if (model.wireRate() > 0) {
      out.printf(Locale.ROOT, "  wire %.0f MB/s%n", model.wireRate() / 1e6);
    }
    out.printf(
        Locale.ROOT,
        "  registration %.1f us + %.1f us/MiB%n",
        model.registration() * 1e6,
        model.registrationPerByte() * 1e6 * (1 << 20));
    out.printf("  %9s %9s %9s %9s (MB/s)%n", "footprint", "copy in", "copy out", "direct");
    for (CopyRates rates : model.copies()) {
      out.printf(
          Locale.ROOT,
          "  %9s %9.0f %9.0f %9.0f%n",
          size(rates.footprint()),
          rates.in() / 1e6,
          rates.out() / 1e6,
          rates.direct() / 1e6);
    }
  }

  private void printSettings(PipelineModel model) {
    Chunking best = model.bestChunking(results.own());
    int eagerLimit = model.eagerLimit(best);
    out.printf("%n# The settings that the model derives%n");
    out.println("roundhouse.pipeline.first-chunk = " + size(best.first()));
    out.println("roundhouse.pipeline.growth = " + best.growth());
    out.println("roundhouse.pipeline.largest-chunk = " + size(best.largest()));
    out.println("roundhouse.messages.eager-limit = " + size(eagerLimit));
    // A ring holds four such messages and their envelopes, and is a power of two.
    out.println("roundhouse.messages.ring-size = " + size(Math.max(64 << 10, 8L * eagerLimit)));
  }

  private void printSummary() {
    out.println();
    int bytes =
        results.sizes().contains(HEADLINE_BYTES) ? HEADLINE_BYTES : results.sizes().getLast();
    for (Reuse reuse : Reuse.values()) {
      results
          .overBest(Protocol.Kind.COPY_THEN_SEND, reuse, bytes)
          .ifPresent(
              ratio ->
                  out.printf(
                      Locale.ROOT,
                      "superpipeline / copy-then-send, %s: %.2f at %s%n",
                      reuse,
                      ratio.value(),
                      size(bytes)));
      results
          .worstAgainstFixed(reuse)
          .ifPresent(
              ratio ->
                  out.printf(
                      Locale.ROOT,
                      "superpipeline / best fixed chunk, %s: at worst %.3f, against %s at %s%n",
                      reuse,
                      ratio.value(),
                      ratio.rival().protocol().name(),
                      size(ratio.rival().bytes())));
    }
    List<Protocol> all = results.protocols();
    out.printf(
        Locale.ROOT,
        "the model's median error: %.1f%% for the superpipeline, %.1f%% for all protocols%n",
        100 * results.medianError(all.subList(0, 1)),
        100 * results.medianError(all));
  }
}
