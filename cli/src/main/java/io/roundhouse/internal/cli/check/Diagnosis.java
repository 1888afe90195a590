package io.roundhouse.internal.cli.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the probes into a table, and finds the hosts that are to blame. */
final class Diagnosis {
  /** A pair is slow if the best one of its transport is more than so many times quicker. */
  private static final int SLOW_FACTOR = 4;

  private static final String ROW = "%-24s %11s %14s %20s";

  private final List<HostRails> hosts;
  private final Map<RailName, List<Probe>> probes;
  private final List<String> broken = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();

  Diagnosis(List<HostRails> hosts, List<Probe> all) {
    this.hosts = hosts;
    probes =
        all.stream()
            .collect(
                Collectors.groupingBy(
                    Probe::rail,
                    () -> new TreeMap<>(Comparator.comparing(RailName::toString)),
                    Collectors.toList()));
    hosts.stream().flatMap(host -> host.usable().stream()).distinct().forEach(this::findMissing);
    hosts.forEach(
        host ->
            host.unusable()
                .forEach(
                    (rail, why) -> {
                      // A port that no host can use is most likely not meant to be used.
                      boolean isUsed =
                          hosts.stream().anyMatch(other -> other.usable().contains(rail));
                      (isUsed ? broken : remarks)
                          .add(
                              "%s: %s on %s: %s"
                                  .formatted(isUsed ? "broken" : "unused", rail, host.name(), why));
                    }));
    probes.forEach(
        (rail, ofRail) -> {
          blame(
              ofRail,
              probe -> !probe.works(),
              (where, probe) ->
                  broken.add(
                      "broken: %s %s: %s (%s)"
                          .formatted(rail, where, probe.failure(), cure(rail))));
          double best =
              all.stream()
                  .filter(it -> it.rail().transport().equals(rail.transport()))
                  .mapToDouble(Probe::bytesPerSecond)
                  .max()
                  .orElseThrow();
          blame(
              ofRail,
              probe -> probe.works() && probe.bytesPerSecond() * SLOW_FACTOR < best,
              (where, probe) ->
                  remarks.add(
                      "slow: %s %s: %s MB/s, where the best pair has %s (check the link's speed and errors with ethtool or ibstat, or add the rail to roundhouse.rails.exclude)"
                          .formatted(
                              rail,
                              where,
                              figure(probe.bytesPerSecond() / 1e6),
                              figure(best / 1e6))));
        });
  }

  boolean isBroken() {
    return !broken.isEmpty();
  }

  List<String> lines() {
    if (probes.isEmpty()) {
      return List.of(
          "There is one rank, and so nothing to connect. Give --hosts, or start it under srun.");
    }
    List<String> lines =
        new ArrayList<>(
            List.of(ROW.formatted("rail", "pairs work", "latency, us", "bandwidth, MB/s")));
    probes.forEach(
        (rail, all) -> {
          List<Probe> working = all.stream().filter(Probe::works).toList();
          lines.add(
              ROW.formatted(
                  rail,
                  working.size() + " of " + all.size(),
                  range(working, it -> it.latencySeconds() * 1e6),
                  range(working, it -> it.bytesPerSecond() / 1e6)));
        });
    lines.add("");
    lines.addAll(broken);
    lines.addAll(remarks);
    if (!isBroken()) {
      lines.add("Nothing is broken.");
    }
    return lines;
  }

  private void findMissing(RailName rail) {
    List<String> lacking =
        hosts.stream()
            .filter(host -> !host.usable().contains(rail) && !host.unusable().containsKey(rail))
            .map(HostRails::name)
            .toList();
    if (!lacking.isEmpty()) {
      remarks.add("absent: %s on %s".formatted(rail, String.join(", ", lacking)));
    }
  }

  /**
   * A host is to blame if both its pairs are bad, unless all are. Other bad pairs are named as
   * pairs.
   */
  private void blame(List<Probe> ring, Predicate<Probe> isBad, BiConsumer<String, Probe> report) {
    List<Probe> bad = new ArrayList<>(ring.stream().filter(isBad).toList());
    if (ring.size() > 1 && bad.size() == ring.size()) {
      report.accept("on all hosts", bad.getFirst());
      return;
    }
    for (HostRails host : hosts) {
      List<Probe> own = bad.stream().filter(probe -> probe.involves(host.name())).toList();
      if (own.size() == 2) {
        report.accept("on " + host.name(), own.getFirst());
        bad.removeAll(own);
      }
    }
    bad.forEach(probe -> report.accept("between " + probe.from() + " and " + probe.to(), probe));
  }

  private static String cure(RailName rail) {
    return switch (rail.transport()) {
      case "verbs" -> "check the cable, the subnet manager or RoCE's UDP port 4791, and ulimit -l";
      case "tcp" ->
          "check the cable, the switch port and the firewall, or add the rail to roundhouse.rails.exclude";
      default -> "see roundhouse info on that host";
    };
  }

  private static String range(List<Probe> probes, ToDoubleFunction<Probe> value) {
    DoubleSummaryStatistics all = probes.stream().mapToDouble(value).summaryStatistics();
    return probes.isEmpty()
        ? "-"
        : Stream.of(all.getMin(), all.getMax())
            .map(Diagnosis::figure)
            .distinct()
            .collect(Collectors.joining(" to "));
  }

  private static String figure(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%.0f", value);
  }
}
