package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.schedules.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A test that gives one value for each size. */
sealed interface Benchmark extends Measurement {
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

  private static Collective collective(Subject subject, int bytes, Operation operation) {
    return new Workloads(subject.world(), bytes / Double.BYTES).of(operation);
  }

  /** A test whose value follows from the time of one iteration. */
  sealed interface Repeated extends Benchmark {
    Trial trial(Subject subject, int bytes);

    /** The value, in {@link #unit}s, of an iteration that takes this long. */
    double value(double micros, int bytes);

    /** How many sends, receives and collectives a rank starts in an iteration. */
    int operations();

    @Override
    default double[] measure(List<Subject> subjects, Stopwatch watch, int bytes) {
      return Report.MEDIAN.measure(this, subjects, watch, bytes);
    }
  }

  enum Pairwise implements Repeated {
    LATENCY,
    BANDWIDTH,
    BIBANDWIDTH,
    RATE;

    @Override
    public Trial trial(Subject subject, int bytes) {
      return new Trial(
          subject.world(),
          switch (this) {
            case LATENCY -> Pair.pingPong(subject, bytes);
            case BANDWIDTH, RATE -> Pair.oneWay(subject, bytes);
            case BIBANDWIDTH -> Pair.bothWays(subject, bytes);
          });
    }

    @Override
    public double value(double micros, int bytes) {
      double windowBytes = (double) Pair.WINDOW * bytes;
      return switch (this) {
        case LATENCY -> micros / 2;
        case BANDWIDTH -> windowBytes / micros;
        case BIBANDWIDTH -> 2 * windowBytes / micros;
        case RATE -> Pair.WINDOW * 1e6 / micros;
      };
    }

    @Override
    public int operations() {
      return switch (this) {
        case LATENCY -> 2;
        case BANDWIDTH, RATE -> Pair.WINDOW + 1;
        case BIBANDWIDTH -> 2 * Pair.WINDOW + 1;
      };
    }

    @Override
    public String unit() {
      return switch (this) {
        case LATENCY -> "us";
        case BANDWIDTH, BIBANDWIDTH -> "MB/s";
        case RATE -> "msg/s";
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Timed(Operation operation) implements Repeated {
    @Override
    public Trial trial(Subject subject, int bytes) {
      return new Trial(subject.world(), collective(subject, bytes, operation));
    }

    @Override
    public double value(double micros, int bytes) {
      return micros;
    }

    @Override
    public int operations() {
      return 1;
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
