import module java.base;

/**
 * Prints what the turns show. A cell's value is a median of turns, and cells have a geometric mean.
 */
final class Report {
  private static final int WORST = 8;

  private record Column(String title, Map<Cell, List<Turn>> turns, ToDoubleFunction<Turn> value) {}

  private final List<Turn> turns;
  private final Set<Library> libraries;

  /** Each cell's turns without those in which the cores moved, unless it has no others. */
  private final Map<Cell, List<Turn>> steady;

  Report(List<Turn> turns) {
    this.turns = turns;
    libraries = turns.getFirst().timings().keySet();
    steady = byCell(_ -> true);
    steady.putAll(byCell(turn -> turn.distance() != Distance.CHANGING));
  }

  void print() {
    distances();
    IO.println("\nTime over the better peer's, as geometric means of the cells:");
    means();
    IO.println("\nThe worst cells, with median times in microseconds:");
    worstCells();
    if (steady.keySet().stream().anyMatch(cell -> cell.band() == Band.SMALL)) {
      IO.println("\nCells up to 256 B: median nanoseconds, and the bytes that rank 0 allocates:");
      smallCalls();
    }
  }

  private void distances() {
    List<String> parts = new ArrayList<>();
    for (Distance distance : List.of(Distance.NEAR, Distance.FAR)) {
      List<Turn> some = turns.stream().filter(turn -> turn.distance() == distance).toList();
      if (!some.isEmpty()) {
        parts.add(
            "%s (%.0f ns) in %d turns"
                .formatted(
                    distance, median(some, turn -> turn.probes().getAverage()), some.size()));
      }
    }
    parts.add(
        "moved in %d"
            .formatted(
                turns.stream().filter(turn -> turn.distance() == Distance.CHANGING).count()));
    IO.println("The cores: " + String.join(", ", parts) + ".");
  }

  private void means() {
    List<Column> columns = columns(Turn::overBetterPeer);
    if (libraries.contains(Library.OTHER)) {
      columns.add(
          new Column(
              "this/other",
              steady,
              turn -> turn.nanos(Library.ROUNDHOUSE) / turn.nanos(Library.OTHER)));
    }
    line("", columns.stream().map(Column::title));
    mean("all cells", columns, _ -> true);
    for (Band band : Band.values()) {
      mean(band.title, columns, cell -> cell.band() == band);
    }
    mean("64 messages of 8 B at once", columns, Cell.SMALL_BURST::equals);
    if (libraries.contains(Library.OPENMPI)) {
      mean(
          "8 B message rate / Open MPI's",
          columns((turn, library) -> turn.nanos(Library.OPENMPI) / turn.nanos(library)),
          Cell.MESSAGE_RATE::equals);
    }
    IO.println();
    tests().forEach(test -> mean(test, columns, cell -> cell.test().equals(test)));
    if (columns.stream().anyMatch(column -> column.turns().size() < steady.size())) {
      IO.println("* Some of these cells had no turn at that distance.");
    }
  }

  /** For each Roundhouse, a column of all turns, and one for each distance if both occurred. */
  private List<Column> columns(ToDoubleBiFunction<Turn, Library> ratio) {
    Map<Cell, List<Turn>> near = byCell(turn -> turn.distance() == Distance.NEAR);
    Map<Cell, List<Turn>> far = byCell(turn -> turn.distance() == Distance.FAR);
    List<Column> columns = new ArrayList<>();
    for (Library library : roundhouses()) {
      ToDoubleFunction<Turn> value = turn -> ratio.applyAsDouble(turn, library);
      columns.add(new Column(name(library), steady, value));
      if (!near.isEmpty() && !far.isEmpty()) {
        columns.add(new Column("near", near, value));
        columns.add(new Column("far", far, value));
      }
    }
    return columns;
  }

  private void mean(String title, List<Column> columns, Predicate<Cell> wanted) {
    List<Cell> cells = steady.keySet().stream().filter(wanted).toList();
    if (!cells.isEmpty()) {
      line(title, columns.stream().map(column -> mean(column, cells)));
    }
  }

  private static String mean(Column column, List<Cell> cells) {
    DoubleSummaryStatistics logarithms =
        cells.stream()
            .map(column.turns()::get)
            .filter(Objects::nonNull)
            .mapToDouble(some -> Math.log(median(some, column.value())))
            .summaryStatistics();
    String mark = logarithms.getCount() < cells.size() ? "*" : "";
    return logarithms.getCount() == 0
        ? "-"
        : "%s%.3f".formatted(mark, Math.exp(logarithms.getAverage()));
  }

  private void worstCells() {
    ToDoubleFunction<Cell> ratio =
        cell -> median(steady.get(cell), turn -> turn.overBetterPeer(Library.ROUNDHOUSE));
    line("", Stream.concat(Stream.of("ratio"), libraries.stream().map(Report::name)));
    for (Cell cell :
        steady.keySet().stream()
            .sorted(Comparator.comparingDouble(ratio).reversed())
            .limit(WORST)
            .toList()) {
      Stream<String> times =
          libraries.stream()
              .map(
                  library ->
                      "%.3f"
                          .formatted(median(steady.get(cell), turn -> turn.nanos(library)) / 1e3));
      line(
          cell.toString(),
          Stream.concat(Stream.of("%.2f".formatted(ratio.applyAsDouble(cell))), times));
    }
  }

  private void smallCalls() {
    line(
        "",
        Stream.concat(
            libraries.stream().map(Report::name),
            roundhouses().stream().map(library -> name(library) + ", B")));
    for (String test : tests()) {
      List<Turn> some =
          steady.values().stream()
              .flatMap(List::stream)
              .filter(turn -> small(test).test(turn.cell()))
              .toList();
      if (!some.isEmpty()) {
        Stream<Double> nanos =
            libraries.stream().map(library -> median(some, turn -> turn.nanos(library)));
        Stream<Double> bytes =
            roundhouses().stream()
                .map(library -> median(some, turn -> turn.timings().get(library).allocated()));
        line(test, Stream.concat(nanos, bytes).map("%.0f"::formatted));
      }
    }
  }

  private List<String> tests() {
    return steady.keySet().stream().map(Cell::test).distinct().toList();
  }

  private List<Library> roundhouses() {
    return libraries.stream().filter(Library::isJava).toList();
  }

  private Map<Cell, List<Turn>> byCell(Predicate<Turn> wanted) {
    return turns.stream()
        .filter(wanted)
        .collect(Collectors.groupingBy(Turn::cell, LinkedHashMap::new, Collectors.toList()));
  }

  private static Predicate<Cell> small(String test) {
    return cell -> cell.test().equals(test) && cell.band() == Band.SMALL;
  }

  private static String name(Library library) {
    return library == Library.ROUNDHOUSE
        ? "this"
        : library == Library.OTHER ? "other" : library.title;
  }

  private static double median(List<Turn> turns, ToDoubleFunction<Turn> value) {
    double[] sorted = turns.stream().mapToDouble(value).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static void line(String title, Stream<String> values) {
    IO.println(
        "  %-30s%s".formatted(title, values.map(" %10s"::formatted).collect(Collectors.joining())));
  }
}
