package io.roundhouse.internal.cli.bench;

import io.roundhouse.Communicator;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The tests. A new collective needs a constant, a case in {@link #measure}, and its buffers. */
enum Benchmark {
  LATENCY("us"),
  BANDWIDTH("MB/s"),
  BIBANDWIDTH("MB/s"),
  ALLREDUCE("us"),
  BROADCAST("us"),
  BARRIER("us"),
  OVERLAP("%");

  private static final long LARGEST_SIZE = 1 << 30;

  private final String unit;

  Benchmark(String unit) {
    this.unit = unit;
  }

  /** Collective: every rank calls it, and gets the same value. */
  double measure(Communicator world, Stopwatch watch, int bytes) {
    int doubles = bytes / Double.BYTES;
    double windowBytes = (double) Pair.WINDOW * bytes;
    return switch (this) {
      case LATENCY -> watch.micros(Pair.pingPong(world, bytes)) / 2;
      case BANDWIDTH -> windowBytes / watch.micros(Pair.oneWay(world, bytes));
      case BIBANDWIDTH -> 2 * windowBytes / watch.micros(Pair.bothWays(world, bytes));
      case ALLREDUCE -> watch.micros(Collective.allreduce(world, doubles));
      case BROADCAST -> watch.micros(Collective.broadcast(world, doubles));
      case BARRIER -> watch.micros(Collective.barrier(world));
      case OVERLAP -> Overlap.percent(Collective.allreduce(world, doubles), watch);
    };
  }

  String unit() {
    return unit;
  }

  /** Whether it runs between ranks 0 and 1 alone. */
  boolean isPairwise() {
    return this == LATENCY || this == BANDWIDTH || this == BIBANDWIDTH;
  }

  /** The sizes to measure, given those asked for. */
  List<Integer> sizes(long[] asked, Function<String, RuntimeException> refusal) {
    if (this == BARRIER) {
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

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  static final class ByName implements ITypeConverter<Benchmark> {
    @Override
    public Benchmark convert(String name) {
      return Arrays.stream(values())
          .filter(benchmark -> benchmark.toString().equals(name))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + name + "' is not one of " + Arrays.toString(values())));
    }
  }
}
