package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.schedules.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A test that gives one value for each size. */
sealed interface Benchmark extends Measurement {
  long LARGEST_SIZE = 1 << 30;

  /** Collective: every rank calls it, and gets the same value for each subject. */
  double[] measure(List<Subject> subjects, Stopwatch watch, int bytes);

  String unit();

  static List<Benchmark> all() {
    return Stream.of(
            Arrays.stream(Pairwise.values()),
            Arrays.stream(Operation.values()).map(Timed::new),
            Stream.of(new Overlapped()))
        .<Benchmark>flatMap(tests -> tests)
        .toList();
  }

  /** Whether it runs between ranks 0 and 1 alone. */
  default boolean isPairwise() {
    return this instanceof Pairwise;
  }

  /** The sizes to measure, given those asked for. */
  default List<Integer> sizes(long[] asked, Function<String, RuntimeException> refusal) {
    if (equals(new Timed(Operation.BARRIER))) {
      return List.of(0);
    }
    for (long bytes : asked) {
      if (bytes < 0 || bytes > LARGEST_SIZE) {
        throw refusal.apply("--sizes must be from 0 to " + LARGEST_SIZE + " bytes, not " + bytes);
      }
      if (!isPairwise() && bytes % Double.BYTES != 0) {
        throw refusal.apply(this + " moves doubles: --sizes must be multiples of 8, not " + bytes);
      }
    }
    return Arrays.stream(asked).mapToObj(Math::toIntExact).toList();
  }

  private static List<Trial> trials(List<Subject> subjects, Function<Subject, Exchange> exchange) {
    return subjects.stream().map(it -> new Trial(it.world(), exchange.apply(it))).toList();
  }

  private static Collective collective(Subject subject, int bytes, Operation operation) {
    return new Workloads(subject.world(), bytes / Double.BYTES).of(operation);
  }

  enum Pairwise implements Benchmark {
    LATENCY,
    BANDWIDTH,
    BIBANDWIDTH;

    @Override
    public double[] measure(List<Subject> subjects, Stopwatch watch, int bytes) {
      double windowBytes = (double) Pair.WINDOW * bytes;
      return Arrays.stream(watch.micros(trials(subjects, subject -> pair(subject, bytes))))
          .map(
              micros ->
                  switch (this) {
                    case LATENCY -> micros / 2;
                    case BANDWIDTH -> windowBytes / micros;
                    case BIBANDWIDTH -> 2 * windowBytes / micros;
                  })
          .toArray();
    }

    private Pair pair(Subject subject, int bytes) {
      return switch (this) {
        case LATENCY -> Pair.pingPong(subject, bytes);
        case BANDWIDTH -> Pair.oneWay(subject, bytes);
        case BIBANDWIDTH -> Pair.bothWays(subject, bytes);
      };
    }

    @Override
    public String unit() {
      return this == LATENCY ? "us" : "MB/s";
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Timed(Operation operation) implements Benchmark {
    @Override
    public double[] measure(List<Subject> subjects, Stopwatch watch, int bytes) {
      return watch.micros(trials(subjects, subject -> collective(subject, bytes, operation)));
    }

    @Override
    public String unit() {
      return "us";
    }

    @Override
    public String toString() {
      return operation.key();
    }
  }

  record Overlapped() implements Benchmark {
    @Override
    public double[] measure(List<Subject> subjects, Stopwatch watch, int bytes) {
      return subjects.stream()
          .mapToDouble(
              subject ->
                  Overlap.percent(
                      subject.world(), collective(subject, bytes, Operation.ALLREDUCE), watch))
          .toArray();
    }

    @Override
    public String unit() {
      return "%";
    }

    @Override
    public String toString() {
      return "overlap";
    }
  }
}
