package io.roundhouse.internal.route;

import io.roundhouse.internal.config.EagerLimits;
import io.roundhouse.internal.config.RailPattern;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The rail settings, resolved for this rank's rails.
 *
 * @param rules ascending; the last covers every size
 * @param localRank this rank's place among those on its host
 */
public record RailRules(List<Traits> rails, List<Rule> rules, int localRank) {
  /**
   * One of this rank's rails.
   *
   * @param hostLocal whether it stays within the host, so that its failure means the peer's
   */
  public record Traits(
      String transport,
      String name,
      boolean hostLocal,
      boolean lends,
      double weight,
      EagerLimits eager,
      int largestChunk,
      Duration silence,
      Counters counters) {
    public boolean isLoopbackTcp() {
      return hostLocal && transport.equals("tcp");
    }
  }

  /** The rails, by index, for messages up to a size. */
  public record Rule(long upToBytes, BitSet rails, Policy policy) {}

  /** {@code reports} describes the {@code ports}, in their order. */
  public static RailRules of(
      Settings settings, List<Port> ports, List<PortReport> reports, int ranks, int localRank) {
    Settings.Rails wanted = settings.rails();
    List<Traits> traits = new ArrayList<>();
    for (Port port : ports) {
      PortReport report = reports.get(traits.size());
      traits.add(
          new Traits(
              port.address().transport(),
              report.name(),
              port.address().hostLocal(),
              port.address().isInProcess(),
              weight(wanted, report),
              settings.messages().on(port.address().transport(), ranks),
              settings.pipeline().largestChunkOn(port.address().transport()),
              settings.silenceOn(port.address().transport()),
              new Counters()));
    }
    List<Rule> rules = new ArrayList<>();
    for (Settings.Rails.SizeRule rule : wanted.rules()) {
      rules.add(
          new Rule(
              rule.upToBytes(),
              matching(rule.rails(), reports),
              rule.policy().orElse(wanted.policy())));
    }
    rules.add(new Rule(Long.MAX_VALUE, matching(List.of(), reports), wanted.policy()));
    return new RailRules(traits, rules, localRank);
  }

  Rule forSize(long bytes) {
    int rule = 0;
    while (bytes > rules.get(rule).upToBytes()) {
      rule++;
    }
    return rules.get(rule);
  }

  private static double weight(Settings.Rails wanted, PortReport port) {
    return wanted.weights().stream()
        .filter(weight -> matches(weight.pattern(), port))
        .mapToDouble(Settings.Rails.Weight::weight)
        .findFirst()
        .orElse(1);
  }

  private static BitSet matching(List<String> patterns, List<PortReport> ports) {
    BitSet rails = new BitSet();
    for (int rail = 0; rail < ports.size(); rail++) {
      PortReport port = ports.get(rail);
      rails.set(rail, patterns.isEmpty() || patterns.stream().anyMatch(it -> matches(it, port)));
    }
    return rails;
  }

  private static boolean matches(String pattern, PortReport port) {
    return RailPattern.parse(pattern).matches(port.device(), port.name(), port.addresses());
  }
}
