import module java.base;

/** A program that sweep-jobs/start runs. It answers in lines, and ends when its input does. */
final class Program {
  /** A start may have to install an MPI or build a checkout. */
  static final Duration START = Duration.ofMinutes(10);

  private static final Queue<Program> ALL = new ConcurrentLinkedQueue<>();

  final Process process;
  private final String name;
  private final Path log;
  private final Queue<Closeable> inputs = new ConcurrentLinkedQueue<>();
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  Program(String name, Path folder, List<String> arguments, boolean answersOnOutput)
      throws IOException {
    this.name = name;
    log = folder.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(System.getProperty("bench") + "/sweep-jobs/start");
    builder.command().addAll(arguments);
    process =
        (answersOnOutput
                ? builder.redirectError(log.toFile())
                : builder.redirectErrorStream(true).redirectOutput(log.toFile()))
            .start();
    inputs.add(process.getOutputStream());
    ALL.add(this);
    InputStream lines =
        answersOnOutput
            ? process.getInputStream()
            : new FileInputStream(openPipe(folder.resolve("answers")).getFD());
    Thread.ofPlatform().daemon().start(() -> read(lines));
  }

  /** Opens a named pipe both ways, which does not wait for its other end. */
  private static RandomAccessFile openPipe(Path pipe) throws IOException {
    return new RandomAccessFile(pipe.toFile(), "rw");
  }

  private void read(InputStream lines) {
    try {
      new BufferedReader(new InputStreamReader(lines)).lines().forEach(answers::add);
    } catch (UncheckedIOException _) {
      // The program has ended, which the next wait for an answer reports.
    }
  }

  /** Waits for the next line. {@code doing} names the work for an error. */
  String answer(Duration patience, String doing) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      String answer = answers.poll(1, TimeUnit.SECONDS);
      if (answer != null) {
        return answer;
      }
      if (!process.isAlive()) {
        throw new Failure(
            "%s failed %s, with status %d%s", name, doing, process.exitValue(), output());
      }
      if (System.nanoTime() - deadline > 0) {
        throw new Failure(
            "%s gave no answer within %d s %s%s", name, patience.toSeconds(), doing, output());
      }
    }
  }

  private String output() throws IOException {
    return new String(Files.readAllBytes(log))
        .lines()
        .limit(40)
        .map(line -> "\n  " + line)
        .collect(Collectors.joining());
  }

  /** The program and all that it has started. */
  List<ProcessHandle> processes() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  /** Opens a pipe that the program reads. It is closed when the program is to end. */
  RandomAccessFile openInput(Path pipe) throws IOException {
    RandomAccessFile input = openPipe(pipe);
    inputs.add(input);
    return input;
  }

  /**
   * Ends the programs' input, then signals, then kills. A killed MPICH leaves a file in /dev/shm.
   */
  static void endAll() {
    List<ProcessHandle> all =
        ALL.stream().flatMap(program -> program.processes().stream()).toList();
    ALL.forEach(Program::closeInputs);
    awaitBriefly(all);
    all.forEach(ProcessHandle::destroy);
    awaitBriefly(all);
    all.forEach(ProcessHandle::destroyForcibly);
  }

  private void closeInputs() {
    for (Closeable input : inputs) {
      try {
        input.close();
      } catch (IOException _) {
        // The program has ended already.
      }
    }
  }

  private static void awaitBriefly(List<ProcessHandle> processes) {
    CompletableFuture.allOf(
            processes.stream().map(ProcessHandle::onExit).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, 4, TimeUnit.SECONDS)
        .join();
  }
}
