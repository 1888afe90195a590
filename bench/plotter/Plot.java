import module java.base;
import java.awt.image.BufferedImage;
import javax.imageio.ImageIO;

/** Draws the CSV of bench/sweep or bench/cold. bench/plot runs it. */
final class Plot {
  public static void main(String[] arguments) {
    try {
      if (arguments.length < 2 || !arguments[0].toLowerCase(Locale.ROOT).endsWith(".png")) {
        throw new IllegalArgumentException("usage: bench/plot OUT.png RESULTS.csv ...");
      }
      List<Row> rows = new ArrayList<>();
      for (String file : List.of(arguments).subList(1, arguments.length)) {
        rows.addAll(Row.read(Path.of(file)));
      }
      BufferedImage image = draw(rows);
      try (OutputStream png = new FileOutputStream(arguments[0])) {
        ImageIO.write(image, "png", png);
      }
    } catch (IllegalArgumentException | IOException e) {
      System.err.println("plot: " + (e instanceof IOException ? e : e.getMessage()));
      System.exit(2);
    }
  }

  private static BufferedImage draw(List<Row> rows) {
    if (rows.isEmpty()) {
      throw new IllegalArgumentException("the files have no rows below a header");
    }
    if (rows.stream().allMatch(row -> row.header().startsWith(Grid.HEADER_START))) {
      return Grid.draw(rows);
    }
    if (rows.stream().allMatch(row -> row.header().equals(Curves.HEADER))) {
      return Curves.draw(rows);
    }
    throw new IllegalArgumentException(
        "the files must all have the header of bench/sweep, or all that of bench/cold");
  }
}
