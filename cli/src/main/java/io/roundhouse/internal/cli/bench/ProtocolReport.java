package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.cli.bench.ProtocolResults.Point;
import io.roundhouse.internal.cli.plot.Plot;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Prints and plots the results of {@code bench protocols}. */
record ProtocolReport(ProtocolResults results, PrintStream out) {
  private static final int HEADLINE_BYTES = 4 << 20;

  /** Without a space, as in the settings. */
  private static String size(long bytes) {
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

  /** Plots reused buffers beside fresh ones, on the same axes. */
  void writeChart(String title, Path png) throws IOException {
    double most =
        results.points().stream()
            .mapToDouble(it -> Math.max(it.measured(), it.predicted()))
            .max()
            .orElseThrow();
    Plot.Axis rates = Plot.Axis.fromZero(most, Units::number);
    Plot.Axis sizes =
        Plot.Axis.ofSizes(
            results.sizes().stream().map(Integer::longValue).toList(), ProtocolReport::size);
    List<Plot> plots =
        Arrays.stream(Reuse.values())
            .map(it -> new Plot("MB/s with " + it + " buffers", sizes, rates, curves(it)))
            .toList();
    Plot.writePng(title, plots, png);
  }

  private List<Plot.Curve> curves(Reuse reuse) {
    List<Plot.Curve> curves = new ArrayList<>();
    for (Protocol protocol : results.protocols()) {
      String name = protocol.name();
      int colour = colour(protocol);
      List<Plot.Point> measured = points(protocol, reuse, Point::measured);
      if (protocol.kind() == Protocol.Kind.FIXED) {
        curves.add(new Plot.Curve(name, colour, Plot.Style.THIN, measured));
      } else {
        List<Plot.Point> model = points(protocol, reuse, Point::predicted);
        curves.add(new Plot.Curve(name, colour, Plot.Style.LINE_AND_DOTS, measured));
        curves.add(new Plot.Curve(name + " (model)", colour, Plot.Style.DASHED, model));
      }
    }
    return curves;
  }

  private List<Plot.Point> points(Protocol protocol, Reuse reuse, ToDoubleFunction<Point> value) {
    return results.curve(protocol, reuse).stream()
        .map(it -> new Plot.Point(it.bytes(), value.applyAsDouble(it)))
        .toList();
  }

  private static int colour(Protocol protocol) {
    return switch (protocol.kind()) {
      case SUPERPIPELINE -> 0xd55e00;
      case COPY_THEN_SEND -> 0x0072b2;
      case FIXED -> grey(protocol.chunking().largest());
      case ZERO_COPY -> 0x009e73;
      case REGISTERING -> 0xcc79a7;
    };
  }

  /** From light grey for chunks of 16 KiB to black for those of 1 MiB. */
  private static int grey(int chunk) {
    int halvings = Integer.numberOfTrailingZeros((1 << 20) / chunk);
    return 0x202020 * halvings;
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
