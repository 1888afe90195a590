package io.roundhouse.internal.cli.bench;

import io.roundhouse.Roundhouse;
import java.util.List;
import java.util.Locale;

/** {@code roundhouse bench TEST}, as each rank runs it: a row for each size. */
record SizeBench(Benchmark test, Report report, Subject.Buffers buffers, boolean csv) {
  private static final List<Integer> SIZES = List.of(8, 1024, 65536, 4194304);

  /** A second job is the rival of {@code --against}. */
  void run(List<Roundhouse> jobs, List<Integer> asked, Stopwatch watch) {
    Roundhouse job = jobs.getFirst();
    boolean speaks = job.world().rank() == 0;
    if (speaks && !csv) {
      System.out.println(test.title(job));
      System.out.printf("%12s %14s", "bytes", report.unit(test));
      System.out.println(jobs.size() == 1 ? "" : " %14s %8s".formatted("against", "ratio"));
    }
    for (int bytes : asked.isEmpty() ? SIZES : asked) {
      List<Subject> subjects = jobs.stream().map(each -> new Subject(each, buffers)).toList();
      double[] values =
          test instanceof Benchmark.Repeated repeated
              ? report.measure(repeated, subjects, watch, bytes)
              : test.measure(subjects, watch, bytes);
      subjects.forEach(Subject::close);
      if (speaks) {
        System.out.println(csv ? rows(bytes, values) : line(bytes, values));
      }
    }
  }

  private String rows(int bytes, double[] values) {
    String own = String.format(Locale.ROOT, "%s,%d,%.3f", test, bytes, values[0]);
    return values.length == 1
        ? own
        : own + String.format(Locale.ROOT, "%n%s-against,%d,%.3f", test, bytes, values[1]);
  }

  private static String line(int bytes, double[] values) {
    String own = String.format(Locale.ROOT, "%12d %14.3f", bytes, values[0]);
    return values.length == 1
        ? own
        : own + String.format(Locale.ROOT, " %14.3f %8.3f", values[1], values[0] / values[1]);
  }
}
