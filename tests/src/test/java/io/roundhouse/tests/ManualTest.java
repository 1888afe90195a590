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
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs the manual's Java blocks. Each starts with its file's name in a comment, and is a JUnit test
 * or a program. A program must print what its page shows under the command that runs it.
 */
class ManualTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```$");
  private static final Pattern NAME = Pattern.compile("// (\\w+)\\.java\\n");

  private record Listing(String name, String source, String page) {}

  @TestFactory
  Stream<DynamicTest> everyListingRuns(@TempDir Path folder) throws IOException {
    List<Listing> listings = new ArrayList<>();
    for (String page : List.of("README.md", "docs/tutorial.md", "docs/frameworks.md")) {
      listings.addAll(listingsOf(page));
    }
    assertThat(listings).extracting(Listing::name).doesNotHaveDuplicates();
    compile(listings, folder);
    return listings.stream().map(each -> dynamicTest(each.name(), () -> run(each, folder)));
  }

  private static List<Listing> listingsOf(String file) throws IOException {
    String page = Files.readString(Launch.SCRIPT.resolveSibling(file));
    List<Listing> listings = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(page); block.find(); ) {
      Matcher name = NAME.matcher(block.group(1));
      assertThat(name.lookingAt()).as("a file name starts:%n%s", block.group(1)).isTrue();
      if (!block.group(1).contains("org.apache.")) {
        listings.add(new Listing(name.group(1), block.group(1), page));
      }
    }
    assertThat(listings).as(file).isNotEmpty();
    return listings;
  }

  private static void compile(List<Listing> listings, Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    for (Listing listing : listings) {
      Path file = folder.resolve(listing.name() + ".java");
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
          Pattern.compile("run -n (\\d+) " + listing.name() + "\\.java.*\\n((?: +\\[\\d+] .*\\n)+)")
              .matcher(listing.page());
      assertThat(shown.find()).as("the page shows its command and output").isTrue();
      assertThat(outputOf(type, Integer.parseInt(shown.group(1))))
          .containsExactlyInAnyOrderElementsOf(shown.group(2).lines().map(String::strip).toList());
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
