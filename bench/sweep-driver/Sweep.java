import module java.base;

/** Starts the jobs of bench/sweep, and gives them their turns. */
final class Sweep {
  private final Options options;
  private final Path work;
  private final List<Cell> cells;
  private final List<Job> jobs = new ArrayList<>();
  private final Map<Library, Jit> jits = new EnumMap<>(Library.class);
  private final List<Turn> turns = new ArrayList<>();

  private Sweep(Options options, Path work) {
    this.options = options;
    this.work = work;
    cells = Cell.grid(options.tests, options.sizes);
  }

  public static void main(String[] arguments) throws InterruptedException {
    try {
      Options options = new Options(arguments);
      Path work = Files.createTempDirectory("sweep");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(work)));
      new Sweep(options, work).run();
    } catch (Failure | IOException e) {
      System.err.println("sweep: " + (e instanceof Failure ? e.getMessage() : e));
      System.exit(2);
    }
  }

  private void run() throws IOException, InterruptedException {
    IO.println(
        "%d cells, %d turns each, on %d ranks over %s, with the %s calls under %s%s."
            .formatted(
                cells.size(),
                options.turns,
                options.ranks,
                options.transport,
                options.calls,
                options.plainJava ? "plain java" : "roundhouse run",
                options.forRanks.stream().map(" "::concat).collect(Collectors.joining())));
    IO.println(
        "Seed %d. Sizes in bytes: %s."
            .formatted(
                options.seed,
                options.sizes.stream().map(String::valueOf).collect(Collectors.joining(","))));
    if (options.against != null) {
      IO.println(
          "The other Roundhouse is %s, with the %s calls."
              .formatted(options.against, options.againstCalls));
    }
    Distance.Probe probe = new Distance.Probe(work.resolve("probe"));
    probe.nanos();
    startJobs();
    for (Job job : jobs) {
      warmUp(job);
    }
    Path csv = Objects.requireNonNullElse(options.csv, work.resolve("turns.csv"));
    takeTurns(probe, csv);
    new Report(turns).print();
    reportJobs();
    if (options.plot != null) {
      plot(csv);
    }
  }

  private void startJobs() throws IOException, InterruptedException {
    // The other goes first, so that a bad --against fails at once.
    for (Library library :
        List.of(Library.OTHER, Library.ROUNDHOUSE, Library.OPENMPI, Library.OPENMPI_SM, Library.MPICH)) {
      if (library == Library.OTHER
          ? options.against != null
          : library.isJava() || options.peers.contains(library.key())) {
        System.err.println("starting " + library.title);
        Job job = new Job(library, options, work.resolve(library.key()));
        jobs.add(job);
        if (library.isJava()) {
          jits.put(library, new Jit(job.firstRankPid));
        }
      }
    }
  }

  /**
   * Goes through all cells at least once, so that the JIT has seen every path before any is timed.
   */
  private void warmUp(Job job) throws IOException, InterruptedException {
    if (job.library.isJava()) {
      System.err.println("warming up " + job.library.title);
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(options.warmSeconds);
      for (int i = 0; i < cells.size() || System.nanoTime() - end < 0; i++) {
        job.time(cells.get(i % cells.size()));
        jits.get(job.library).sample();
      }
    }
  }

  /** A cell's turns are spread over the whole run, and the jobs change their order. */
  private void takeTurns(Distance.Probe probe, Path csv) throws IOException, InterruptedException {
    Random order = new Random(options.seed);
    Files.writeString(csv, Turn.HEADER + "\n");
    for (int pass = 1; pass <= options.turns; pass++) {
      System.err.printf("turn %d of %d%n", pass, options.turns);
      for (Cell cell : cells) {
        Collections.shuffle(jobs, order);
        turns.add(turn(cell, probe));
      }
      Files.write(
          csv,
          turns.subList(turns.size() - cells.size(), turns.size()).stream().map(Turn::row).toList(),
          StandardOpenOption.APPEND);
      for (Jit jit : jits.values()) {
        jit.sample();
      }
    }
  }

  private Turn turn(Cell cell, Distance.Probe probe) throws IOException, InterruptedException {
    DoubleSummaryStatistics probes = new DoubleSummaryStatistics();
    Map<Library, Job.Timing> timings = new EnumMap<>(Library.class);
    probes.accept(probe.nanos());
    for (Job job : jobs) {
      timings.put(job.library, job.takeTurn(cell));
      probes.accept(probe.nanos());
    }
    return new Turn(cell, probes, timings);
  }

  private void reportJobs() throws IOException, InterruptedException {
    IO.println();
    for (Map.Entry<Library, Jit> jit : jits.entrySet()) {
      IO.println(
          "In rank 0 of %s, %s."
              .formatted(jit.getKey().title, jit.getValue().summary(work.resolve("code"))));
    }
    IO.println(
        jobs.stream()
            .sorted(Comparator.comparing(job -> job.library))
            .map(job -> "%s %.1f%%".formatted(job.library.title, 100 * job.loadWhileWaiting()))
            .collect(Collectors.joining(", ", "Share of a core used between turns: ", ".")));
  }

  private void plot(Path csv) throws IOException, InterruptedException {
    Process plot =
        new ProcessBuilder(
                System.getProperty("bench") + "/plot", options.plot.toString(), csv.toString())
            .inheritIO()
            .start();
    if (!plot.waitFor(2, TimeUnit.MINUTES) || plot.exitValue() != 0) {
      plot.destroyForcibly();
      throw new Failure("bench/plot did not draw %s", options.plot);
    }
  }

  private static void cleanUp(Path work) {
    Program.endAll();
    try (Stream<Path> files = Files.walk(work)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      System.err.println("sweep: cannot remove " + work + ": " + e);
    }
  }
}
