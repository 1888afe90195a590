package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs the manual's programs. Each starts with its file's name in a comment, and is a JUnit test or
 * has a main method. That must print what its page shows under the command that runs it.
 */
class ManualTest {
  private static final Pattern NAME = Pattern.compile("// (\\w+)\\.(java|kt)\\n");

  private record Listing(String name, String language, String source, Page page) {
    String file() {
      return name + "." + language;
    }

    /** Spark, Pekko and Kotlin are no dependencies of this build. */
    boolean needsLab() {
      return language.equals("kt") || source.contains("import org.apache.");
    }
  }

  @TestFactory
  Stream<DynamicTest> everyProgramRuns(@TempDir Path folder) throws IOException {
    List<Listing> listings = listings().stream().filter(each -> !each.needsLab()).toList();
    assertThat(listings).extracting(Listing::name).doesNotHaveDuplicates().contains("Sum", "Old");
    compile(listings, folder);
    return listings.stream().map(each -> dynamicTest(each.name(), () -> run(each, folder)));
  }

  @Test
  void theLabRunsTheProgramsThatNeedOtherLibraries() throws IOException {
    Path lab = Page.ROOT.resolve("tests/lab");
    String scripts =
        Files.readString(lab.resolve("release-tests")) + Files.readString(lab.resolve("spark.sh"));

    assertThat(listings())
        .filteredOn(Listing::needsLab)
        .isNotEmpty()
        .allSatisfy(
            each ->
                assertThat(scripts).contains(each.page().file().getFileName() + " " + each.file()));
  }

  private static List<Listing> listings() throws IOException {
    List<Listing> listings = new ArrayList<>();
    for (Page page : Page.all()) {
      for (String block :
          Stream.of("java", "kotlin").flatMap(it -> page.codeBlocks(it).stream()).toList()) {
        Matcher name = NAME.matcher(block);
        if (name.lookingAt()) {
          listings.add(new Listing(name.group(1), name.group(2), block, page));
        } else {
          assertThat(block)
              .as("a block in %s without a file's name", page)
              .doesNotContain(" main(", "@Test");
        }
      }
    }
    return listings;
  }

  private static void compile(List<Listing> listings, Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    for (Listing listing : listings) {
      Path file = folder.resolve(listing.file());
      arguments.add(Files.writeString(file, listing.source()).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors).isZero();
  }

  private static void run(Listing listing, Path folder) throws Exception {
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, ManualTest.class.getClassLoader())) {
      Class<?> type = loader.loadClass(listing.name());
      if (listing.name().endsWith("Test")) {
        runTests(type);
        return;
      }
      Matcher shown =
          Pattern.compile(
                  "run .*-n (\\d+) " + listing.name() + "\\.java.*\\n((?: +\\[\\d+] .*\\n)+)")
              .matcher(listing.page().text());
      assertThat(shown.find()).as("the page shows its command and output").isTrue();
      do {
        // The mpi package keeps its job in static fields, so its ranks must be processes.
        assertThat(
                listing.source().contains("import mpi.")
                    ? Launch.run(folder, "run", "-n", shown.group(1), listing.file())
                        .assertExit(0)
                        .out()
                        .lines()
                        .toList()
                    : outputOf(type, Integer.parseInt(shown.group(1))))
            .containsExactlyInAnyOrderElementsOf(
                shown.group(2).lines().map(String::strip).toList());
      } while (shown.find());
    }
  }

  private static void runTests(Class<?> type) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(type)).build(),
            listener);
    assertThat(listener.getSummary().getFailures()).map(each -> each.getException()).isEmpty();
    assertThat(listener.getSummary().getTestsSucceededCount()).isPositive();
  }

  /** What the ranks' main threads give to {@code IO.println}, with the launcher's prefixes. */
  private static List<String> outputOf(Class<?> program, int ranks) throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    PrintStream original = System.out;
    System.setOut(
        new PrintStream(OutputStream.nullOutputStream()) {
          @Override
          public void println(Object line) {
            lines.add("[" + Startup.BOOTSTRAP.get().rank() + "] " + line);
          }
        });
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletionService<Object> ended = new ExecutorCompletionService<>(threads);
      for (Bootstrap bootstrap : Bootstraps.inProcess(ranks)) {
        var unused =
            ended.submit(
                () -> ScopedValue.where(Startup.BOOTSTRAP, bootstrap).call(() -> launch(program)));
      }
      for (int rank = 0; rank < ranks; rank++) {
        var next = ended.poll(2, TimeUnit.MINUTES);
        assertThat(next).as("every rank ends").isNotNull();
        next.get();
      }
    } finally {
      threads.shutdownNow();
      System.setOut(original);
    }
    return lines;
  }

  private static Object launch(Class<?> program) throws ReflectiveOperationException {
    Constructor<?> constructor = program.getDeclaredConstructor();
    Method main = program.getDeclaredMethod("main");
    constructor.setAccessible(true);
    main.setAccessible(true);
    return main.invoke(constructor.newInstance());
  }
}
