import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Draws the medians of bench/cold against the steps, with a panel for each program. */
final class Curves {
  static final String HEADER = "transport,ranks,report,run,library,test,bytes,value";

  private static final int WIDTH = 1200;
  private static final int PANEL_HEIGHT = 420;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
  private static final List<Way> WAYS =
      List.of(
          new Way("roundhouse", "Roundhouse", 0xd55e00, 3),
          new Way("plain-java", "Roundhouse under plain java", 0xe69f00, 3),
          new Way("other", "Other checkout", 0xcc79a7, 3),
          new Way("other-java", "Other checkout under plain java", 0x999999, 3),
          new Way("openmpi-blocking", "Open MPI", 0x0072b2, 1.5f));

  private record Way(String key, String name, int colour, float width) {}

  static BufferedImage draw(List<Row> rows) {
    List<JFreeChart> charts = Row.group(rows, "test").values().stream().map(Curves::chart).toList();
    int columns = Math.min(2, charts.size());
    int width = WIDTH / columns;
    int height = PANEL_HEIGHT * Math.ceilDiv(charts.size(), columns);
    BufferedImage image = new BufferedImage(WIDTH, height, BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = image.createGraphics();
    canvas.setColor(Color.WHITE);
    canvas.fillRect(0, 0, WIDTH, height);
    for (int i = 0; i < charts.size(); i++) {
      int left = i % columns * width;
      int top = i / columns * PANEL_HEIGHT;
      charts.get(i).draw(canvas, new Rectangle2D.Double(left, top, width, PANEL_HEIGHT));
    }
    return image;
  }

  private static JFreeChart chart(List<Row> rows) {
    XYSeriesCollection curves = new XYSeriesCollection();
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
    renderer.setLegendLine(new Line2D.Double(-12, 0, 12, 0));
    for (Way way : WAYS) {
      XYSeries medians = medians(way, rows);
      if (!medians.isEmpty()) {
        int index = curves.getSeriesCount();
        curves.addSeries(medians);
        renderer.setSeriesPaint(index, new Color(way.colour()));
        renderer.setSeriesStroke(index, new BasicStroke(way.width()));
        renderer.setSeriesShape(index, new Ellipse2D.Double(-3, -3, 6, 6));
      }
    }
    LogAxis steps = axis("steps", 7, TextAnchor.TOP_CENTER);
    LogAxis time = axis("ms since the first call (lower is better)", 10, TextAnchor.CENTER_RIGHT);
    String title = rows.getFirst().text("test") + ", 2 ranks, shared memory";
    JFreeChart chart =
        new JFreeChart(
            title, TEXT.deriveFont(Font.BOLD, 16), new XYPlot(curves, steps, time, renderer), true);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 4, 8, 20));
    chart.getLegend().setItemFont(TEXT);
    return chart;
  }

  private static XYSeries medians(Way way, List<Row> rows) {
    XYSeries series = new XYSeries(way.name());
    for (List<Row> runs : Row.group(Row.where(rows, "library", way.key()), "bytes").values()) {
      double millis = Row.median(runs, "value");
      if (millis > 0) {
        series.add(runs.getFirst().number("bytes"), millis);
      }
    }
    return series;
  }

  private static NavigableMap<Double, String> roundNumbers() {
    NavigableMap<Double, String> marks = new TreeMap<>();
    NumberFormat plain = NumberFormat.getInstance(Locale.US);
    for (int power = -3; power <= 9; power++) {
      for (int digit : new int[] {1, 2, 5}) {
        double value = digit * Math.pow(10, power);
        marks.put(value, plain.format(value));
      }
    }
    return marks;
  }

  /** An axis with round labels: the marks in its range, or every third where they exceed most. */
  private static LogAxis axis(String label, int most, TextAnchor anchor) {
    NavigableMap<Double, String> marks = roundNumbers();
    LogAxis axis =
        new LogAxis(label) {
          @Override
          public List<NumberTick> refreshTicks(
              Graphics2D canvas, AxisState state, Rectangle2D area, RectangleEdge edge) {
            var shown = marks.subMap(getLowerBound(), true, getUpperBound(), true);
            int step = shown.size() > most ? 3 : 1;
            return shown.keySet().stream()
                .filter(value -> marks.headMap(value).size() % step == 0)
                .map(value -> new NumberTick(value, marks.get(value), anchor, TextAnchor.CENTER, 0))
                .toList();
          }
        };
    axis.setLabelFont(TEXT);
    axis.setTickLabelFont(TEXT.deriveFont(13f));
    return axis;
  }
}
