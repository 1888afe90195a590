import module java.base;

/**
 * One library's ranks, which sleep on their pipes between turns. sweep-jobs/Rank.java has the
 * protocol.
 */
final class Job {
  /** The nanoseconds of a call or message, and the bytes that rank 0 allocates for it. */
  record Timing(double nanos, double allocated) {}

  final Library library;
  final long firstRankPid;
  private final Options options;
  private final List<RandomAccessFile> pipes = new ArrayList<>();
  private final Program program;
  private final Sleep sleep;

  Job(Library library, Options options, Path folder) throws IOException, InterruptedException {
    this.library = library;
    this.options = options;
    Files.createDirectory(folder);
    ProcessBuilder mkfifo = new ProcessBuilder("mkfifo", "answers").directory(folder.toFile());
    IntStream.range(0, options.ranks).forEach(rank -> mkfifo.command().add("" + rank));
    if (mkfifo.inheritIO().start().waitFor() != 0) {
      throw new Failure("cannot make pipes in %s", folder);
    }
    program = new Program(library.title, folder, arguments(folder), false);
    for (int rank = 0; rank < options.ranks; rank++) {
      pipes.add(program.openInput(folder.resolve("" + rank)));
    }
    firstRankPid = Long.parseLong(program.answer(Program.START, "at its start"));
    sleep = new Sleep(program.processes());
  }

  private List<String> arguments(Path folder) {
    String kind = !library.isJava() ? library.key() : options.plainJava ? "java" : "launcher";
    List<String> arguments =
        new ArrayList<>(List.of(kind, folder.toString(), "" + options.ranks, options.transport));
    if (library.isJava()) {
      boolean other = library == Library.OTHER;
      arguments.add(other ? options.against : System.getProperty("bench") + "/..");
      arguments.add(other ? options.againstCalls : options.calls);
      arguments.addAll(options.forRanks);
    }
    return arguments;
  }

  Timing time(Cell cell) throws IOException, InterruptedException {
    byte[] line = (cell.test() + " " + cell.bytes() + " " + options.millis + "\n").getBytes();
    for (RandomAccessFile pipe : pipes) {
      pipe.write(line);
    }
    String[] answer =
        program.answer(Duration.ofSeconds(options.timeoutSeconds), "in " + cell).split(" ");
    return new Timing(
        Double.parseDouble(answer[0]) / cell.messages(),
        Double.parseDouble(answer[1]) / cell.messages());
  }

  /** Times a cell as one of several jobs that take turns. */
  Timing takeTurn(Cell cell) throws IOException, InterruptedException {
    sleep.end();
    Timing timing = time(cell);
    sleep.begin();
    return timing;
  }

  /** The share of one core that the job has used between its turns. */
  double loadWhileWaiting() {
    return sleep.load();
  }
}
