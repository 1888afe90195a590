package io.roundhouse.internal.schedules.planner;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms;
import io.roundhouse.internal.schedules.algorithms.Repertoire;
import io.roundhouse.internal.schedules.model.Chooser;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses an algorithm and builds a rank's schedule. Pure and thread-safe; callers cache. */
public final class Planner {
  private static final String AUTO = "auto";

  private final Map<Operation, Algorithm> forced = new EnumMap<>(Operation.class);
  private final Set<Operation> forcedOnBoard = EnumSet.noneOf(Operation.class);
  private final Tuning builtInTuning;
  private final Tuning measuredTuning;
  private final Optional<Chooser> chooser;

  /** A planner with no profile. */
  public Planner(Settings.Collectives settings) {
    this(settings, Optional.empty());
  }

  /**
   * Takes the forced algorithms from the settings. A profile chooses the others, and tunes all.
   *
   * @throws SettingsException if they name an unknown algorithm
   */
  public Planner(Settings.Collectives settings, Optional<Profile> profile) {
    builtInTuning = Tuning.DEFAULT.withDegree(settings.degree());
    measuredTuning = profile.map(Tuning::of).orElse(Tuning.DEFAULT).withDegree(settings.degree());
    chooser = profile.map(Chooser::new);
    for (Operation operation : Operation.values()) {
      String name = settings.algorithms().getOrDefault(operation.key(), AUTO);
      if (name.equals(BoardAlgorithms.NAME) && BoardAlgorithms.covers(operation)) {
        forcedOnBoard.add(operation);
      } else if (!name.equals(AUTO)) {
        forced.put(operation, named(operation, name));
      }
    }
  }

  /** The algorithms that send messages. The settings accept these, "auto" and perhaps "board". */
  public static List<String> algorithms(Operation operation) {
    return Repertoire.of(operation).algorithms().stream().map(Algorithm::name).toList();
  }

  /**
   * One rank's schedule. It has no rounds where the rank has nothing to do.
   *
   * @throws IllegalArgumentException if the shape does not suit the rank or the communicator
   */
  public Schedule plan(Shape shape, int rank, Placement placement) {
    new ShapeRules(shape, rank, placement.size()).check();
    return choose(shape, placement).plan(shape, rank, placement, tuningFor(placement));
  }

  /**
   * Like {@link #plan}, for ranks whose hosts can have boards. It is empty, on all ranks alike, if
   * the call should go by messages.
   */
  public Optional<BoardAlgorithms.Schedules> planOnBoard(
      Shape shape, int rank, Placement placement) {
    new ShapeRules(shape, rank, placement.size()).check();
    if (forcedFor(shape, placement) != null || !BoardAlgorithms.supports(shape, placement)) {
      return Optional.empty();
    }
    Algorithm byMessages = choose(shape, placement);
    boolean isForced = forcedOnBoard.contains(shape.operation());
    return isForced || BoardAlgorithms.pays(shape, placement, byMessages)
        ? Optional.of(
            BoardAlgorithms.plan(
                shape, rank, placement, tuningFor(placement), byMessages, isForced))
        : Optional.empty();
  }

  private Tuning tuningFor(Placement placement) {
    boolean measured = chooser.isPresent() && chooser.get().knowsRails(placement);
    return measured ? measuredTuning : builtInTuning.on(placement);
  }

  private @Nullable Algorithm forcedFor(Shape shape, Placement placement) {
    Algorithm algorithm = forced.get(shape.operation());
    return algorithm != null && algorithm.supports(shape, placement.size()) ? algorithm : null;
  }

  /** The algorithm that {@link #plan} uses: the forced one if it can run the shape. */
  public String algorithm(Shape shape, Placement placement) {
    return choose(shape, placement).name();
  }

  private Algorithm choose(Shape shape, Placement placement) {
    Algorithm algorithm = forcedFor(shape, placement);
    if (algorithm != null) {
      return algorithm;
    }
    return chooser.isPresent()
        ? chooser.get().choose(shape, placement)
        : Repertoire.of(shape.operation()).choose(shape, placement);
  }

  private static Algorithm named(Operation operation, String name) {
    for (Algorithm algorithm : Repertoire.of(operation).algorithms()) {
      if (algorithm.name().equals(name)) {
        return algorithm;
      }
    }
    throw new SettingsException(
        "roundhouse.collectives.%s.algorithm: unknown algorithm \"%s\"; use one of %s, %s%s"
            .formatted(
                operation.key(),
                name,
                AUTO,
                String.join(", ", algorithms(operation)),
                BoardAlgorithms.covers(operation) ? ", " + BoardAlgorithms.NAME : ""));
  }
}
