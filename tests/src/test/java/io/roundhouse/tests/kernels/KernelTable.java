package io.roundhouse.tests.kernels;

import io.roundhouse.ElementType;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Prints each kernel's time over that of a copy. Unless told to fork, all run in this JVM, so that
 * they share their profiles as in a program that uses many types.
 */
final class KernelTable {
  private static final List<String> OPERATIONS =
      List.of("SUM", "PRODUCT", "MIN", "MAX", "AND", "OR", "XOR", "MIN_LOCATION", "MAX_LOCATION");
  private static final Set<String> BITWISE = Set.of("AND", "OR", "XOR");
  private static final Set<ElementType> INTEGERS =
      Set.of(ElementType.BYTE, ElementType.SHORT, ElementType.INT, ElementType.LONG);
  private static final TimeValue ITERATION = TimeValue.milliseconds(100);

  private final Options given;
  private final Collection<String> operations;

  private KernelTable(Options given) {
    this.given = given;
    this.operations = given.getParameter("operation").orElse(OPERATIONS);
  }

  public static void main(String[] args) throws RunnerException {
    try {
      new KernelTable(new CommandLineOptions(args)).print();
    } catch (CommandLineOptionException | IllegalArgumentException e) {
      System.err.println("kernels: " + e.getMessage());
      System.exit(2);
    }
  }

  private void print() throws RunnerException {
    List<String> allTypes = List.of(ElementType.values()).stream().map(Enum::name).toList();
    Collection<String> types = given.getParameter("type").orElse(allTypes);
    requireAmong(allTypes, types);
    requireAmong(OPERATIONS, operations);
    System.out.printf("%-9s%9s", "type", "copy, ns");
    operations.forEach(operation -> System.out.print(cell(operation, operation)));
    System.out.println();
    for (String type : types) {
      printRow(ElementType.valueOf(type));
    }
  }

  private void printRow(ElementType type) throws RunnerException {
    double copy = median(run("copy", type, "SUM"));
    System.out.printf(Locale.ROOT, "%-9s%9.0f", type, copy);
    for (String operation : operations) {
      boolean defined = INTEGERS.contains(type) || !BITWISE.contains(operation);
      System.out.print(
          cell(operation, defined ? ratio(run("combine", type, operation), copy) : "-"));
    }
    System.out.println();
  }

  private static String ratio(RunResult result, double copy) {
    String ratio = String.format(Locale.ROOT, "%.1f", median(result) / copy);
    Result<?> allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
    return allocated == null
        ? ratio
        : String.format(
            Locale.ROOT, "%s/%.0fB", ratio, allocated.getStatistics().getPercentile(50));
  }

  private RunResult run(String method, ElementType type, String operation) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .parent(given)
            .include(KernelBenchmark.class.getName() + "." + method)
            .param("type", type.name())
            .param("operation", operation)
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(given.getForkCount().orElse(0))
            .warmupIterations(given.getWarmupIterations().orElse(20))
            .warmupTime(given.getWarmupTime().orElse(ITERATION))
            .measurementIterations(given.getMeasurementIterations().orElse(3))
            .measurementTime(given.getMeasurementTime().orElse(ITERATION))
            .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
            .shouldFailOnError(true)
            .build();
    Collection<RunResult> results = new Runner(options).run();
    if (results.size() != 1) {
      throw new IllegalArgumentException("only type and operation may have several values");
    }
    return results.iterator().next();
  }

  private static double median(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  private static String cell(String heading, String text) {
    return " ".repeat(Math.max(1, Math.max(8, heading.length() + 1) - text.length())) + text;
  }

  private static void requireAmong(List<String> known, Collection<String> names) {
    for (String name : names) {
      if (!known.contains(name)) {
        throw new IllegalArgumentException(name + " is not one of " + known);
      }
    }
  }
}
