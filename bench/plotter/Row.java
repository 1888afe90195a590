import module java.base;

/** A line of a CSV file, by the names in its header. */
record Row(Path file, String header, List<String> fields) {
  static List<Row> read(Path file) throws IOException {
    List<String> lines =
        Files.readAllLines(file).stream()
            .map(line -> line.replaceAll("[\uFEFF\"\\s]", ""))
            .filter(line -> !line.isEmpty())
            .toList();
    return lines.stream()
        .filter(line -> !line.equals(lines.getFirst()))
        .map(line -> new Row(file, lines.getFirst(), List.of(line.split(",", -1))))
        .toList();
  }

  static Map<String, List<Row>> group(List<Row> rows, String column) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> row.text(column), LinkedHashMap::new, Collectors.toList()));
  }

  static List<Row> where(List<Row> rows, String column, String text) {
    return rows.stream().filter(row -> row.text(column).equals(text)).toList();
  }

  static double median(List<Row> rows, String column) {
    double[] sorted = rows.stream().mapToDouble(row -> row.number(column)).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  String text(String column) {
    int index = List.of(header.split(",")).indexOf(column);
    if (index < 0 || index >= fields.size()) {
      throw lacks(column);
    }
    return fields.get(index);
  }

  double number(String column) {
    if (!text(column).matches("\\d+(\\.\\d+)?")) {
      throw lacks("number as its " + column);
    }
    return Double.parseDouble(text(column));
  }

  private IllegalArgumentException lacks(String what) {
    return new IllegalArgumentException(
        "%s: '%s' has no %s".formatted(file, String.join(",", fields), what));
  }
}
