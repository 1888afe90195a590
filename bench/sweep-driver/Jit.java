import module java.base;

/** Watches a JVM's compilers from outside, so that the JVM needs no flags for it. */
final class Jit {
  private static final Pattern COMPILED = Pattern.compile("(\\d+) (\\d) \\d+ (\\S+) .*");

  private final long pid;
  private final Map<Path, Long> nanosByThread = new HashMap<>();

  Jit(long pid) {
    this.pid = pid;
  }

  /** On many cores, idle compiler threads end and take their times along, so call this often. */
  void sample() throws IOException {
    try (DirectoryStream<Path> threads =
        Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
      for (Path thread : threads) {
        if (Files.readString(thread.resolve("comm")).startsWith("C2 Compiler")) {
          nanosByThread.put(
              thread, Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ")[0]));
        }
      }
    } catch (IOException _) {
      // A thread has just ended. The next sample sees the others.
    }
  }

  String summary(Path scratch) throws IOException, InterruptedException {
    sample();
    double seconds = nanosByThread.values().stream().mapToLong(nanos -> nanos).sum() / 1e9;
    String time = "the optimising compiler worked for %.1f s".formatted(seconds);
    Process jcmd =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/jcmd", "" + pid, "Compiler.codelist")
            .redirectErrorStream(true)
            .redirectOutput(scratch.toFile())
            .start();
    if (!jcmd.waitFor(30, TimeUnit.SECONDS) || jcmd.exitValue() != 0) {
      jcmd.destroyForcibly();
      return time + "; jcmd could not list its methods";
    }
    List<Matcher> code =
        Files.readAllLines(scratch).stream()
            .map(COMPILED::matcher)
            .filter(Matcher::matches)
            .toList();
    return "%s; %,d methods are compiled, %,d of them by it"
        .formatted(
            time,
            methods(code.stream()),
            methods(code.stream().filter(line -> line.group(2).equals("4"))));
  }

  private static long methods(Stream<Matcher> code) {
    return code.map(line -> line.group(3)).distinct().count();
  }
}
