package io.roundhouse.internal.config;

import io.roundhouse.internal.config.Settings.Rails;
import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.config.Settings.Rails.SizeRule;
import io.roundhouse.internal.config.Settings.Rails.Threading;
import io.roundhouse.internal.config.Settings.Rails.Weight;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and validates {@code roundhouse.rails}. */
final class RailsReader {
  private static final String PATTERNS = "globs (mlx5_*:1) and CIDR blocks (10.1.0.0/16)";
  private static final Pattern PORT_RANGE = Pattern.compile("(\\d{1,5})(?: *- *(\\d{1,5}))?");
  private static final int HIGHEST_PORT = 65535;
  private static final int HEAVIEST = 1_000_000;
  private static final long LARGEST_BOUND = 1L << 40;

  /** Stricter than InetAddress, which reads 10.1 as 10.0.0.1. */
  private static final Pattern FULL_ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|.*:.*");

  private record Ports(int first, int last) {}

  private RailsReader() {}

  static Rails read(Setting rails) {
    Ports ports = ports(rails.member("ports"));
    return new Rails(
        patterns(rails.member("include")),
        patterns(rails.member("exclude")),
        patterns(rails.member("skip")),
        rails.member("threading").choice(Threading.values()),
        rails.member("policy").choice(Policy.values()),
        weights(rails.member("weights")),
        rules(rails.member("rules")),
        advertise(rails.member("advertise")),
        ports.first(),
        ports.last(),
        rails.member("silence").duration(Duration.ofMillis(1)));
  }

  private static List<String> patterns(Setting setting) {
    String allowed = "a list of " + PATTERNS;
    List<String> patterns = setting.list(allowed);
    try {
      patterns.forEach(RailPattern::parse);
    } catch (SettingsException e) {
      throw setting.mustBe(allowed + ", but " + e.getMessage());
    }
    return patterns;
  }

  private static List<Weight> weights(Setting setting) {
    List<Weight> weights = new ArrayList<>();
    for (Setting entry : setting.sections("a list such as [{ match = eth0, weight = 2 }]")) {
      KnownKeys.check(entry, List.of("match", "weight"));
      double weight = entry.required("weight").positive(HEAVIEST);
      List<String> patterns = patterns(entry.required("match"));
      if (patterns.isEmpty()) {
        throw entry.member("match").mustBe("one or more " + PATTERNS);
      }
      patterns.forEach(pattern -> weights.add(new Weight(pattern, weight)));
    }
    return List.copyOf(weights);
  }

  private static List<SizeRule> rules(Setting setting) {
    List<SizeRule> rules = new ArrayList<>();
    for (Setting entry : setting.sections("a list such as [{ up-to = 64KiB, rails = [eth0] }]")) {
      SizeRule rule = rule(entry);
      if (!rules.isEmpty() && rule.upToBytes() <= rules.getLast().upToBytes()) {
        throw entry.mustBe(
            "for larger messages than the rule before it; only the last may leave out up-to");
      }
      rules.add(rule);
    }
    return List.copyOf(rules);
  }

  private static SizeRule rule(Setting entry) {
    KnownKeys.check(entry, List.of("up-to", "rails", "policy"));
    Setting upTo = entry.member("up-to");
    Setting rails = entry.member("rails");
    Setting policy = entry.member("policy");
    return new SizeRule(
        upTo.isSet() ? upTo.size(0, LARGEST_BOUND) : Long.MAX_VALUE,
        rails.isSet() ? patterns(rails) : List.of(),
        policy.isSet() ? Optional.of(policy.choice(Policy.values())) : Optional.empty());
  }

  private static Map<String, InetAddress> advertise(Setting setting) {
    Map<String, InetAddress> addresses = new HashMap<>();
    setting
        .entries("a section such as { eth0 = \"192.0.2.7\" }")
        .forEach((rail, address) -> addresses.put(rail, address(address)));
    return Map.copyOf(addresses);
  }

  private static InetAddress address(Setting setting) {
    String allowed = "an IP address of one host, such as \"192.0.2.7\" or \"2001:db8::7\"";
    String text = setting.text(allowed);
    InetAddress address;
    try {
      address = InetAddress.ofLiteral(text);
    } catch (IllegalArgumentException notALiteral) {
      throw setting.mustBe(allowed);
    }
    if (!FULL_ADDRESS.matcher(text).matches()
        || address.isAnyLocalAddress()
        || address.isMulticastAddress()) {
      throw setting.mustBe(allowed);
    }
    return address;
  }

  private static Ports ports(Setting setting) {
    String allowed = "any, or a range such as 50000-50100 of ports from 1 to " + HIGHEST_PORT;
    String text = setting.text(allowed);
    if (text.equals("any")) {
      return new Ports(0, 0);
    }
    Matcher range = PORT_RANGE.matcher(text);
    if (!range.matches()) {
      throw setting.mustBe(allowed);
    }
    int first = Integer.parseInt(range.group(1));
    int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
    if (first < 1 || first > last || last > HIGHEST_PORT) {
      throw setting.mustBe(allowed);
    }
    return new Ports(first, last);
  }
}
