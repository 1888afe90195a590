import module java.base;

/** The command line, which the head of bench/sweep explains. */
final class Options {
  private static final int LARGEST_SIZE = 64 << 20;

  List<String> tests = Cell.USUAL_TESTS;
  List<Integer> sizes;
  int seed = 1;
  int turns = 12;
  int millis = 25;
  int warmSeconds = 25;
  int ranks = 2;
  String transport = "shm";
  String calls = "api";
  boolean plainJava;
  List<String> peers = List.of("openmpi", "mpich");
  String against;
  String againstCalls;
  Path csv;
  Path plot;
  int timeoutSeconds = 60;
  final List<String> forRanks = new ArrayList<>();

  private final Iterator<String> words;
  private String option;

  Options(String[] arguments) {
    List<String> wantedSizes = List.of("small", "middle", "large");
    words = List.of(arguments).iterator();
    while (words.hasNext()) {
      option = words.next();
      switch (option) {
        case "--tests" -> tests = list().stream().flatMap(this::tests).distinct().toList();
        case "--sizes" -> wantedSizes = list();
        case "--seed" -> seed = number(0, 999_999_999);
        case "--turns" -> turns = number(1, 1000);
        case "--time" -> millis = number(1, 10_000);
        case "--warm" -> warmSeconds = number(0, 3600);
        case "-n" -> ranks = number(2, 1024);
        case "--transport" -> transport = oneOf(value(), "shm", "tcp", "netlab");
        case "--calls" -> calls = oneOf(value(), "api", "mpi");
        case "--ranks-per-jvm" -> forRanks.add("--ranks-per-jvm=" + value());
        case "--plain-java" -> plainJava = true;
        case "--peers" ->
            peers =
                list().stream()
                    .map(peer -> oneOf(peer, "openmpi", "openmpi-sm", "mpich"))
                    .distinct()
                    .toList();
        case "--against" -> against = value();
        case "--against-calls" -> againstCalls = oneOf(value(), "api", "mpi");
        case "--csv" -> csv = file("");
        case "--plot" -> plot = file(".png");
        case "--timeout" -> timeoutSeconds = number(1, 86_400);
        default -> {
          if (!option.matches("-D.+=.*|-J-.+")) {
            throw new Failure("'%s' is not an option: see --help", option);
          }
          forRanks.add(option);
        }
      }
    }
    if (againstCalls != null && against == null) {
      throw new Failure("--against-calls needs --against");
    }
    if (plainJava && forRanks.stream().anyMatch(it -> it.startsWith("--ranks-per-jvm"))) {
      throw new Failure("--ranks-per-jvm needs the launcher, so leave out --plain-java");
    }
    if (plainJava && transport.equals("netlab")) {
      throw new Failure("--transport netlab needs the launcher, so leave out --plain-java");
    }
    againstCalls = Objects.requireNonNullElse(againstCalls, calls);
    sizes = wantedSizes.stream().flatMap(this::sizes).distinct().sorted().toList();
  }

  private String value() {
    String value = words.hasNext() ? words.next() : "";
    if (value.isEmpty() || value.startsWith("--")) {
      throw new Failure("%s needs a value: see --help", option);
    }
    return value;
  }

  private List<String> list() {
    return List.of(value().split(",", -1));
  }

  private int number(int least, int most) {
    String value = value();
    if (!value.matches("\\d{1,9}")
        || Integer.parseInt(value) < least
        || Integer.parseInt(value) > most) {
      throw new Failure(
          "%s takes a whole number from %d to %d, not '%s'", option, least, most, value);
    }
    return Integer.parseInt(value);
  }

  private String oneOf(String value, String... choices) {
    if (!List.of(choices).contains(value)) {
      throw new Failure("%s takes %s, not '%s'", option, String.join(" or ", choices), value);
    }
    return value;
  }

  private Path file(String ending) {
    Path file = Path.of(value()).toAbsolutePath();
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(ending)) {
      throw new Failure("%s takes a file that ends in %s, not %s", option, ending, file);
    }
    if (Files.isDirectory(file)
        || !Files.isWritable(Files.exists(file) ? file : file.getParent())) {
      throw new Failure("%s cannot write to %s", option, file);
    }
    return file;
  }

  private Stream<String> tests(String name) {
    if (!name.equals("all") && !Cell.ALL_TESTS.contains(name)) {
      throw new Failure(
          "'%s' is not a test: --tests takes all, %s", name, String.join(", ", Cell.ALL_TESTS));
    }
    return name.equals("all") ? Cell.ALL_TESTS.stream() : Stream.of(name);
  }

  private Stream<Integer> sizes(String word) {
    for (Band band : Band.values()) {
      if (band.name().equalsIgnoreCase(word)) {
        return band.draw(seed).stream();
      }
    }
    int bytes = word.matches("\\d{1,9}") ? Integer.parseInt(word) : 0;
    if (bytes == 0 || bytes > LARGEST_SIZE || bytes % Double.BYTES != 0) {
      throw new Failure(
          "--sizes takes small, middle, large, or multiples of 8 from 8 to %d, not '%s'",
          LARGEST_SIZE, word);
    }
    return Stream.of(bytes);
  }
}
