import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;

/** Draws the ratios of bench/sweep, with a row for each test and a column for each size. */
final class Grid {
  static final String HEADER_START = "test,bytes,distance,";

  private static final int LEFT = 140;
  private static final int TOP = 76;
  private static final int BOTTOM = 64;
  private static final int MARGIN = 20;
  private static final int WIDTH = 104;
  private static final int HEIGHT = 32;
  private static final double[] LEGEND = {0.25, 0.5, 0.7, 1, 1.4, 2, 4};
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
  private static final Color LEVEL = new Color(0xf4f4f4);
  private static final Color QUICKER = new Color(0x3d8fd1);
  private static final Color SLOWER = new Color(0xe8632b);

  private final Graphics2D canvas;

  private Grid(BufferedImage image) {
    canvas = image.createGraphics();
    canvas.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    canvas.setColor(Color.WHITE);
    canvas.fillRect(0, 0, image.getWidth(), image.getHeight());
  }

  static BufferedImage draw(List<Row> rows) {
    List<String> tests = List.copyOf(Row.group(rows, "test").keySet());
    List<Double> sizes =
        rows.stream()
            .map(row -> row.number("bytes"))
            .filter(bytes -> bytes > 0)
            .distinct()
            .sorted()
            .toList();
    int width = LEFT + WIDTH * Math.max(sizes.size(), LEGEND.length) + MARGIN;
    BufferedImage image =
        new BufferedImage(width, TOP + HEIGHT * tests.size() + BOTTOM, BufferedImage.TYPE_INT_RGB);
    Grid grid = new Grid(image);
    grid.text(
        "Roundhouse's time over that of the better C MPI",
        TEXT.deriveFont(Font.BOLD, 16),
        width / 2,
        8,
        0.5);
    for (int column = 0; column < sizes.size(); column++) {
      String size = String.format(Locale.US, "%,.0f B", sizes.get(column));
      grid.text(size, TEXT, LEFT + column * WIDTH + WIDTH / 2, TOP - HEIGHT, 0.5);
    }
    for (int line = 0; line < tests.size(); line++) {
      grid.text(tests.get(line), TEXT, LEFT - 10, TOP + line * HEIGHT, 1);
      for (List<Row> turns :
          Row.group(Row.where(rows, "test", tests.get(line)), "bytes").values()) {
        // The barrier has no size, and stands in the first column.
        grid.cell(
            ratio(turns),
            Math.max(0, sizes.indexOf(turns.getFirst().number("bytes"))),
            TOP + line * HEIGHT);
      }
    }
    grid.legend(image.getHeight() - HEIGHT - 12);
    return image;
  }

  /** As in the sweep's report, turns in which the cores moved count only if there are no others. */
  private static double ratio(List<Row> turns) {
    List<Row> steady =
        turns.stream().filter(turn -> !turn.text("distance").equals("changing")).toList();
    return Row.median(steady.isEmpty() ? turns : steady, "ratio");
  }

  private void legend(int top) {
    text("colours", TEXT.deriveFont(Font.ITALIC), LEFT - 10, top, 1);
    for (int column = 0; column < LEGEND.length; column++) {
      cell(LEGEND[column], column, top);
    }
  }

  private void cell(double ratio, int column, int top) {
    int left = LEFT + column * WIDTH;
    canvas.setColor(colour(ratio));
    canvas.fillRect(left + 1, top + 1, WIDTH - 2, HEIGHT - 2);
    text(String.format(Locale.US, "%.2f", ratio), TEXT, left + WIDTH / 2, top, 0.5);
  }

  /** Writes in the line that starts at {@code top}, with this share of the text left of x. */
  private void text(String text, Font font, int x, int top, double share) {
    canvas.setColor(Color.BLACK);
    canvas.setFont(font);
    canvas.drawString(
        text, (int) (x - share * canvas.getFontMetrics().stringWidth(text)), top + HEIGHT / 2 + 5);
  }

  private static Color colour(double ratio) {
    double depth = Math.min(1, Math.abs(Math.log(ratio)) / Math.log(LEGEND[LEGEND.length - 1]));
    Color full = ratio < 1 ? QUICKER : SLOWER;
    return new Color(
        mix(LEVEL.getRed(), full.getRed(), depth),
        mix(LEVEL.getGreen(), full.getGreen(), depth),
        mix(LEVEL.getBlue(), full.getBlue(), depth));
  }

  private static int mix(int from, int to, double share) {
    return (int) (from + share * (to - from));
  }
}
