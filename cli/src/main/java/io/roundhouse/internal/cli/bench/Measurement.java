package io.roundhouse.internal.cli.bench;

import io.roundhouse.Roundhouse;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** What {@code roundhouse bench} can be asked for. Its {@code toString} is its name. */
sealed interface Measurement permits Benchmark, Measurement.Protocols {
  /** The first line of its results. */
  default String title(Roundhouse job) {
    return this + ", ranks: " + job.world().size() + ", rails: " + job.rails();
  }

  record Protocols() implements Measurement {
    @Override
    public String toString() {
      return "protocols";
    }
  }

  private static List<Measurement> all() {
    return Stream.<Measurement>concat(Benchmark.all().stream(), Stream.of(new Protocols()))
        .toList();
  }

  final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return all().stream().map(Measurement::toString).iterator();
    }
  }

  final class ByName implements ITypeConverter<Measurement> {
    @Override
    public Measurement convert(String name) {
      return all().stream()
          .filter(measurement -> measurement.toString().equals(name))
          .findFirst()
          .orElseThrow(() -> new TypeConversionException("'" + name + "' is not one of " + all()));
    }
  }
}
