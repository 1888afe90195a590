package io.roundhouse.internal.config;

import static io.roundhouse.internal.config.EagerLimits.ENVELOPES_IN_RING;
import static io.roundhouse.internal.config.EagerLimits.ENVELOPE_ALLOWANCE;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** Turns a configuration into validated settings. */
public final class SettingsReader {
  private static final List<String> TRANSPORTS = List.of("shm", "verbs", "tcp");
  private static final long KIB = 1024;
  private static final long MIB = KIB * KIB;
  private static final long GIB = KIB * MIB;
  private static final int USUAL_EAGER_LIMIT = 8 << 10;
  public static final int LARGEST_AUTO_EAGER_LIMIT = 16 << 10;
  private static final long USUAL_UNEXPECTED_TOTAL = 2_000_000;
  private static final int LARGEST_DEGREE = 64;
  private static final int MOST_BOARDS = 1024;
  private static final Duration SHORTEST_SWEPT_WAIT = Duration.ofMillis(200);
  private static final Duration SHORTEST_WAIT = Duration.ofMillis(1);

  private final Config config;

  private SettingsReader(Config config) {
    this.config = config;
  }

  /**
   * Reads everything under {@code roundhouse}. The configuration may lack the defaults, and need
   * not be resolved.
   *
   * @throws SettingsException if a key is unknown or a value is not allowed
   */
  public static Settings read(Config config) {
    return read(config, HostName::read);
  }

  /** Reads the settings as the host of this name would. */
  static Settings read(Config config, String hostName) {
    return read(config, () -> hostName);
  }

  private static Settings read(Config config, Supplier<String> hostName) {
    Config defaults = defaults();
    Config resolved;
    try {
      resolved = migrate(config.withFallback(defaults).resolve());
    } catch (ConfigException e) {
      throw new SettingsException("Cannot resolve the settings: " + e.getMessage(), e);
    }
    List<String> names = KnownKeys.namesIn(defaults.resolve().getObject(KnownKeys.ROOT));
    KnownKeys.check(Setting.root(resolved), names);
    Optional<Profile> profile = profile(Setting.root(resolved).member("profile"));
    Config here = resolved;
    for (HostOverrides overrides : HostOverrides.in(resolved, names)) {
      // A mistake shows on every host, not only on those that it is meant for.
      var _ = new SettingsReader(overrides.over(resolved)).settings(profile);
      if (overrides.applyTo(hostName.get())) {
        here = overrides.over(here);
      }
    }
    return new SettingsReader(here).settings(profile);
  }

  /** Brings settings that were stored with an earlier release to this release's keys. */
  private static Config migrate(Config stored) {
    return stored.withoutPath(KnownKeys.ROOT + ".pipeline.block-flags");
  }

  static Config defaults() {
    Config merged = ConfigFactory.defaultReferenceUnresolved(SettingsReader.class.getClassLoader());
    // In a jar that is made of many, another library's reference.conf may have replaced this one's.
    return (merged.hasPath(KnownKeys.ROOT + ".limits")
            ? merged
            : merged.withFallback(
                ConfigFactory.parseResources(SettingsReader.class, "reference.conf")))
        .withOnlyPath(KnownKeys.ROOT);
  }

  private static Optional<Profile> profile(Setting setting) {
    if (setting.value() instanceof ConfigObject) {
      return Optional.of(ProfileReader.read(setting));
    }
    String allowed = "none, or the path of a file that roundhouse tune wrote";
    String file = setting.text(allowed);
    try {
      return file.equals("none") ? Optional.empty() : Optional.of(ProfileFile.read(Path.of(file)));
    } catch (InvalidPathException e) {
      throw setting.mustBe(allowed);
    }
  }

  private Settings settings(Optional<Profile> profile) {
    return new Settings(
        transports(),
        areTransportsSet(),
        RailsReader.read(setting("rails")),
        new Settings.Progress(
            setting("progress.lend-threads").flag(),
            setting("progress.spin").duration(Duration.ZERO),
            setting("progress.slow-callback").duration(SHORTEST_WAIT)),
        messages(profile),
        PipelineReader.read(setting("pipeline"), profile),
        collectives(),
        new Settings.Timeouts(
            setting("timeouts.start").duration(SHORTEST_WAIT),
            setting("timeouts.close").duration(Duration.ZERO),
            setting("timeouts.unreachable").duration(SHORTEST_WAIT),
            setting("timeouts.stall-report").duration(SHORTEST_SWEPT_WAIT),
            setting("timeouts.operation").durationOrNone(SHORTEST_SWEPT_WAIT)),
        new Settings.Limits(
            setting("limits.transfers").count(1, Integer.MAX_VALUE),
            setting("limits.collectives").count(1, Integer.MAX_VALUE),
            setting("limits.boards").count(0, MOST_BOARDS),
            (int) setting("limits.allocated-message").size(0, 2047L << 20)),
        VerbsReader.read(setting("verbs")),
        profile);
  }

  private List<String> transports() {
    Setting setting = setting("transports");
    String allowed =
        "a list of one or more out of "
            + String.join(", ", TRANSPORTS)
            + ", each at most once; or "
            + Settings.IN_PROCESS
            + " alone";
    List<String> names = setting.list(allowed);
    if (names.equals(List.of(Settings.IN_PROCESS))) {
      return names;
    }
    if (names.isEmpty()
        || !TRANSPORTS.containsAll(names)
        || Set.copyOf(names).size() < names.size()) {
      throw setting.mustBe(allowed);
    }
    return names;
  }

  /** Whether somebody has chosen them, even if the choice is the default's. */
  private boolean areTransportsSet() {
    return !transports().equals(TRANSPORTS) || !setting("transports").isDefault();
  }

  private Settings.Messages messages(Optional<Profile> profile) {
    Setting eager = setting("messages.eager-limit");
    Setting ring = setting("messages.ring-size");
    int ringSize = (int) ring.size(KIB, GIB);
    if (Integer.bitCount(ringSize) != 1) {
      throw ring.mustBe("a power of two");
    }
    int wanted = profile.map(it -> it.pipeline().eagerLimit()).orElse(USUAL_EAGER_LIMIT);
    int fitting = EagerLimits.fitting(ringSize);
    int eagerLimit =
        eager.isAuto()
            ? Math.min(wanted, Math.min(fitting, LARGEST_AUTO_EAGER_LIMIT))
            : (int) eager.size(0, 16 * MIB);
    int smallestRing = ENVELOPES_IN_RING * (eagerLimit + ENVELOPE_ALLOWANCE);
    if (ringSize < smallestRing && ring.isDefault()) {
      ringSize = Integer.highestOneBit(2 * smallestRing - 1);
    } else if (ringSize < smallestRing) {
      throw ring.mustBe(
          "at least %s * (eager-limit + %s) = %s bytes, and %s"
              .formatted(ENVELOPES_IN_RING, ENVELOPE_ALLOWANCE, smallestRing, eager.describe()));
    }
    int envelopes = setting("messages.unexpected-envelopes").count(1, Integer.MAX_VALUE);
    Setting total = setting("messages.unexpected-total");
    return new Settings.Messages(
        eagerLimit,
        ringSize,
        !eager.isAuto(),
        !ring.isDefault(),
        setting("messages.unexpected-payload").size(0, KIB * GIB),
        envelopes,
        total.isAuto()
            ? Math.max(USUAL_UNEXPECTED_TOTAL, 2L * envelopes)
            : total.count(1, Integer.MAX_VALUE),
        setting("messages.receiver-first").flag());
  }

  private Settings.Collectives collectives() {
    Map<String, String> algorithms = new HashMap<>();
    for (String operation : config.getObject(KnownKeys.ROOT + ".collectives").keySet()) {
      Setting algorithm = setting("collectives." + operation + ".algorithm");
      algorithms.put(operation, algorithm.text("auto or the name of an algorithm"));
    }
    Setting degree = setting("remote-memory.degree");
    return new Settings.Collectives(
        Map.copyOf(algorithms),
        degree.isAuto() ? OptionalInt.empty() : OptionalInt.of(degree.count(1, LARGEST_DEGREE)));
  }

  private Setting setting(String key) {
    return Setting.root(config).member(key);
  }
}
