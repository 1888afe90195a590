package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.cli.bench.ProtocolResults.Point;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Stroke;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.plot.CombinedRangeXYPlot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Plots the results of {@code bench protocols}: reused buffers beside fresh ones. */
final class ProtocolChart {
  private static final Stroke BOLD = new BasicStroke(2.5f);
  private static final Stroke THIN = new BasicStroke(1);
  private static final Stroke DASHED =
      new BasicStroke(1.5f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {6, 5}, 0);

  private final XYSeriesCollection curves = new XYSeriesCollection();
  private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();

  private ProtocolChart() {}

  static void write(ProtocolResults results, String title, Path png) throws IOException {
    System.setProperty("java.awt.headless", "true");
    CombinedRangeXYPlot both = new CombinedRangeXYPlot(new NumberAxis("MB/s"));
    both.setGap(24);
    for (Reuse reuse : Reuse.values()) {
      both.add(new ProtocolChart().panel(results, reuse));
    }
    both.setFixedLegendItems(((XYPlot) both.getSubplots().getFirst()).getLegendItems());
    JFreeChart chart = new JFreeChart(title, both);
    chart.setBackgroundPaint(Color.WHITE);
    ChartUtils.saveChartAsPNG(png.toFile(), chart, 1400, 700);
  }

  private XYPlot panel(ProtocolResults results, Reuse reuse) {
    for (Protocol protocol : results.protocols()) {
      List<Point> points = results.curve(protocol, reuse);
      if (protocol.kind() == Protocol.Kind.FIXED) {
        add(protocol.name(), points, Point::measured, colour(protocol), THIN);
      } else {
        add(protocol.name(), points, Point::measured, colour(protocol), BOLD);
        add(protocol.name() + " (model)", points, Point::predicted, colour(protocol), DASHED);
      }
    }
    SymbolAxis sizes =
        new SymbolAxis(
            "message size, " + reuse + " buffers",
            results.sizes().stream().map(ProtocolReport::size).toArray(String[]::new));
    sizes.setGridBandsVisible(false);
    renderer.setDrawSeriesLineAsPath(true);
    return new XYPlot(curves, sizes, null, renderer);
  }

  private void add(
      String name, List<Point> points, ToDoubleFunction<Point> value, Color colour, Stroke stroke) {
    XYSeries series = new XYSeries(name);
    points.forEach(point -> series.add(series.getItemCount(), value.applyAsDouble(point)));
    int index = curves.getSeriesCount();
    curves.addSeries(series);
    renderer.setSeriesPaint(index, colour);
    renderer.setSeriesStroke(index, stroke);
    renderer.setSeriesShapesVisible(index, !stroke.equals(DASHED) || points.size() == 1);
    renderer.setSeriesShapesFilled(index, stroke.equals(BOLD));
  }

  private static Color colour(Protocol protocol) {
    return switch (protocol.kind()) {
      case SUPERPIPELINE -> new Color(0xd55e00);
      case COPY_THEN_SEND -> new Color(0x0072b2);
      case FIXED -> Color.GRAY;
      case ZERO_COPY -> new Color(0x009e73);
      case REGISTERING -> new Color(0xcc79a7);
    };
  }
}
