import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import javax.imageio.ImageIO;
import org.apache.commons.math3.stat.StatUtils;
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

// Draws the CSV of bench/compare or bench/cold on logarithmic axes. bench/plot runs it.

static final String HEADER = "transport,ranks,report,run,library,test,bytes,value";
static final Pattern ROW =
    Pattern.compile(
        "(shm|tcp),(\\d+),(median|p99),\\d+,([a-z-]+),([a-z-]+),(\\d{1,10}),(-?\\d+(?:\\.\\d+)?)");
static final int WIDTH = 1200;
static final int PANEL_HEIGHT = 420;
static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
static final List<Library> LIBRARIES =
    List.of(
        new Library("roundhouse", "Roundhouse", 0xd55e00, 3),
        new Library("plain-java", "Roundhouse under plain java", 0xe69f00, 3),
        new Library("other", "Roundhouse, other checkout", 0xcc79a7, 3),
        new Library("openmpi", "Open MPI", 0x0072b2, 1.5f),
        new Library("mpich", "MPICH", 0x009e73, 1.5f),
        new Library("openmpi-blocking", "Open MPI, blocking", 0x0072b2, 1.5f),
        new Library("mpich-blocking", "MPICH, blocking", 0x009e73, 1.5f));

record Library(String key, String name, int colour, float width) {
  BasicStroke stroke() {
    float[] dashes = key.endsWith("-blocking") ? new float[] {5, 4} : null;
    return new BasicStroke(width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, dashes, 0);
  }
}

record Panel(String transport, String ranks, String report, String test) {
  boolean isColdJob() {
    return test.equals("solver") || test.equals("mixed");
  }

  String title() {
    String over = transport.equals("shm") ? "shared memory" : "TCP on loopback";
    return "%s, %s ranks, %s%s".formatted(test, ranks, over, report.equals("p99") ? ", p99" : "");
  }

  String unit() {
    return switch (test) {
      case "bandwidth", "bibandwidth" -> "MB/s (higher is better)";
      case "rate" -> "messages/s (higher is better)";
      case "solver", "mixed" -> "ms since the first call (lower is better)";
      case "overlap" -> "% (higher is better)";
      default -> "µs (lower is better)";
    };
  }
}

record Sample(Panel panel, String library, long bytes, double value) {}

void main(String[] arguments) {
  if (arguments.length < 2 || !arguments[0].toLowerCase(Locale.ROOT).endsWith(".png")) {
    die("usage: bench/plot OUT.png RESULTS.csv ...");
  }
  Map<Panel, List<Sample>> panels =
      Arrays.stream(arguments)
          .skip(1)
          .flatMap(file -> read(Path.of(file)).stream())
          .filter(sample -> sample.bytes() > 0 && sample.value() > 0)
          .collect(Collectors.groupingBy(Sample::panel, LinkedHashMap::new, Collectors.toList()));
  if (panels.isEmpty()) {
    die("no row has a size and a value above zero, as logarithmic axes need");
  }
  BufferedImage image = draw(panels.values().stream().map(this::chart).toList());
  try (OutputStream png = new FileOutputStream(arguments[0])) {
    ImageIO.write(image, "png", png);
  } catch (IOException e) {
    die("cannot write " + e.getMessage());
  }
}

List<Sample> read(Path file) {
  List<Sample> samples = new ArrayList<>();
  try {
    for (String line : Files.readAllLines(file)) {
      String text = line.replaceAll("[\uFEFF\"\\s]", "");
      Matcher row = ROW.matcher(text);
      if (row.matches()) {
        Panel panel = new Panel(row.group(1), row.group(2), row.group(3), row.group(5));
        long bytes = Long.parseLong(row.group(6));
        samples.add(new Sample(panel, row.group(4), bytes, Double.parseDouble(row.group(7))));
      } else if (!text.isEmpty() && !text.equals(HEADER)) {
        die(file + ": '" + line + "' is not a row of " + HEADER);
      }
    }
  } catch (IOException e) {
    die("cannot read " + file + ": " + e);
  }
  return samples;
}

BufferedImage draw(List<JFreeChart> charts) {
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

JFreeChart chart(List<Sample> samples) {
  XYSeriesCollection curves = new XYSeriesCollection();
  XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
  renderer.setDrawSeriesLineAsPath(true);
  renderer.setLegendLine(new Line2D.Double(-12, 0, 12, 0));
  for (Library library : LIBRARIES) {
    XYSeries medians = medians(library, samples);
    if (!medians.isEmpty()) {
      int index = curves.getSeriesCount();
      curves.addSeries(medians);
      renderer.setSeriesPaint(index, new Color(library.colour()));
      renderer.setSeriesStroke(index, library.stroke());
      renderer.setSeriesShape(index, new Ellipse2D.Double(-3, -3, 6, 6));
    }
  }
  Panel panel = samples.getFirst().panel();
  LogAxis across =
      panel.isColdJob() ? axis("steps", roundNumbers(), 7, TextAnchor.TOP_CENTER) : sizeAxis();
  XYPlot plot = new XYPlot(curves, across, valueAxis(panel.unit()), renderer);
  JFreeChart chart = new JFreeChart(panel.title(), TEXT.deriveFont(Font.BOLD, 16), plot, true);
  chart.setBackgroundPaint(Color.WHITE);
  chart.setPadding(new RectangleInsets(8, 4, 8, 20));
  chart.getLegend().setItemFont(TEXT);
  return chart;
}

XYSeries medians(Library library, List<Sample> samples) {
  XYSeries series = new XYSeries(library.name());
  samples.stream()
      .filter(sample -> sample.library().equals(library.key()))
      .collect(Collectors.groupingBy(Sample::bytes))
      .forEach(
          (bytes, runs) -> {
            double[] values = runs.stream().mapToDouble(Sample::value).toArray();
            series.add(bytes.doubleValue(), StatUtils.percentile(values, 50));
          });
  return series;
}

LogAxis sizeAxis() {
  List<String> units = List.of("B", "KiB", "MiB", "GiB");
  NavigableMap<Double, String> marks = new TreeMap<>();
  for (int power = 0; power <= 30; power++) {
    marks.put(Math.pow(2, power), (1 << power % 10) + " " + units.get(power / 10));
  }
  return axis("size", marks, 7, TextAnchor.TOP_CENTER);
}

LogAxis valueAxis(String unit) {
  return axis(unit, roundNumbers(), 10, TextAnchor.CENTER_RIGHT);
}

NavigableMap<Double, String> roundNumbers() {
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
LogAxis axis(String label, NavigableMap<Double, String> marks, int most, TextAnchor anchor) {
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

void die(String reason) {
  System.err.println("plot: " + reason);
  System.exit(2);
}
