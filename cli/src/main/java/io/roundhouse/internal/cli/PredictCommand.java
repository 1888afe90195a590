package io.roundhouse.internal.cli;

import io.roundhouse.ConfigurationException;
import io.roundhouse.NetworkProfile;
import io.roundhouse.Prediction;
import io.roundhouse.internal.schedules.Operation;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roundhouse predict}. */
@Command(name = "predict", description = "Predict a collective's time from a network profile.")
final class PredictCommand implements Runnable {
  private static final double MICROS_PER_SECOND = 1e6;

  @Spec CommandSpec spec = CommandSpec.create();

  @Parameters(paramLabel = "OPERATION", description = "A collective, such as alltoall.")
  String operation = "";

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      required = true,
      description = "What roundhouse tune wrote.")
  Path profile = Path.of("");

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "N",
      required = true,
      description = "The number of ranks, up to 16384.")
  int ranks;

  @Option(
      names = "--sizes",
      paramLabel = "BYTES",
      split = ",",
      defaultValue = "8,1024,65536,4194304",
      description = "Sizes as in bench, up to 1 GiB (default: ${DEFAULT-VALUE}).")
  long[] sizes = {};

  @Option(names = "--csv", description = "Print rows of test,bytes,value and nothing else.")
  boolean csv;

  @Override
  public void run() {
    Map<Long, List<Prediction>> bySize = predict();
    CommandLine command = spec.commandLine();
    if (csv) {
      bySize.forEach((bytes, predictions) -> printRows(command.getOut(), bytes, predictions));
    } else {
      printTable(command.getOut(), bySize);
    }
    printNotes(csv ? command.getErr() : command.getOut(), bySize.values());
    command.getOut().flush();
  }

  private Map<Long, List<Prediction>> predict() {
    try {
      NetworkProfile network = NetworkProfile.load(profile);
      var bySize = new LinkedHashMap<Long, List<Prediction>>();
      for (long bytes : operation.equals(Operation.BARRIER.key()) ? new long[] {0} : sizes) {
        bySize.put(bytes, network.predict(operation, ranks, bytes));
      }
      return bySize;
    } catch (ConfigurationException | IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()), e);
    }
  }

  private void printRows(PrintWriter out, long bytes, List<Prediction> predictions) {
    predictions.stream()
        .filter(Prediction::chosen)
        .forEach(chosen -> printRow(out, operation, bytes, chosen.seconds()));
    for (Prediction each : predictions) {
      String test = operation + "/" + each.algorithm();
      printRow(out, test, bytes, each.seconds());
      printRow(out, test + "/contention-free", bytes, each.contentionFreeSeconds());
    }
  }

  private static void printRow(PrintWriter out, String test, long bytes, double seconds) {
    out.printf(Locale.ROOT, "%s,%d,%.3f%n", test, bytes, seconds * MICROS_PER_SECOND);
  }

  private void printTable(PrintWriter out, Map<Long, List<Prediction>> bySize) {
    out.printf("%s, ranks: %s, * marks the algorithm that would be chosen%n", operation, ranks);
    out.printf(
        "%12s   %-24s %16s %20s%n", "bytes", "algorithm", "predicted us", "contention-free us");
    bySize.forEach(
        (bytes, predictions) -> {
          String size = bytes.toString();
          for (Prediction each : predictions) {
            out.printf(
                Locale.ROOT,
                "%12s %s %-24s %16.3f %20.3f%n",
                size,
                each.chosen() ? "*" : " ",
                each.algorithm(),
                each.seconds() * MICROS_PER_SECOND,
                each.contentionFreeSeconds() * MICROS_PER_SECOND);
            size = "";
          }
        });
  }

  private static void printNotes(PrintWriter out, Collection<List<Prediction>> predictions) {
    predictions.stream()
        .flatMap(List::stream)
        .flatMap(each -> each.extrapolations().stream())
        .distinct()
        .forEach(reason -> out.println("Extrapolated: " + reason + "."));
  }
}
