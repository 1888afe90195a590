package io.roundhouse.internal.cli.tune;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Communicator;
import io.roundhouse.internal.cli.bench.Trial;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.planner.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Measures the nth algorithm of every operation, in one job that forces them. A size is taken on
 * only if enough samples of it fit beside those still owed to the sizes before it. The rest of the
 * time goes to further rounds, which spread each size's samples over the heat.
 */
final class AlgorithmRound {
  private static final int MOST_ROUNDS = 9;

  /** For starting and closing it, on the scale of {@link Course#weight}. */
  private static final int WEIGHT_OF_A_JOB = 3;

  /** Below this size, a time says little about the time of a byte. */
  private static final int BULK_BYTES = 64 << 10;

  private record Entrant(
      Course course,
      String algorithm,
      NavigableMap<Integer, TrialTimes> measured,
      Map<String, List<Integer>> leftOut) {
    @Override
    public String toString() {
      return course.operation().key() + " " + algorithm;
    }
  }

  /**
   * What holds for every heat.
   *
   * @param bytesPerSecond a rank's part of the network
   * @param memoryBytes what a rank may hold in buffers
   */
  record Limits(
      Placement placement, double bytesPerSecond, long memoryBytes, double batchSeconds) {}

  private final List<Entrant> entrants = new ArrayList<>();
  private final List<TrialTimes> taken = new ArrayList<>();
  private final Limits limits;
  private long heldBytes;

  private AlgorithmRound(int number, Limits limits) {
    this.limits = limits;
    for (Course course : Course.ALL) {
      List<String> algorithms = Planner.algorithms(course.operation());
      if (number < algorithms.size()) {
        entrants.add(new Entrant(course, algorithms.get(number), new TreeMap<>(), new TreeMap<>()));
      }
    }
  }

  static List<AlgorithmRound> all(Limits limits) {
    return IntStream.iterate(0, number -> number + 1)
        .mapToObj(number -> new AlgorithmRound(number, limits))
        .takeWhile(heat -> !heat.entrants.isEmpty())
        .toList();
  }

  int weight() {
    return WEIGHT_OF_A_JOB + entrants.stream().mapToInt(it -> it.course.weight()).sum();
  }

  Config settings() {
    return ConfigFactory.parseMap(
        entrants.stream()
            .collect(
                Collectors.toMap(
                    it -> "roundhouse.collectives." + it.course.operation().key() + ".algorithm",
                    Entrant::algorithm)));
  }

  /** Collective. The planner is that of the job. Only owed samples may overrun the share. */
  List<Profile.Curve> run(
      Communicator world, Planner planner, Budget share, Budget whole, Progress progress) {
    chooseSizes(world, planner, share);
    for (int round = 1; round < MOST_ROUNDS; round++) {
      Budget budget = round < TrialTimes.ENOUGH ? whole : share;
      for (TrialTimes series : taken) {
        if (series.sampleSeconds() < budget.secondsLeft()) {
          series.sample();
        }
      }
    }
    entrants.forEach(entrant -> report(entrant, progress));
    List<Profile.Curve> curves =
        entrants.stream().filter(it -> !it.measured.isEmpty()).map(AlgorithmRound::curve).toList();
    // The next heat needs the buffers' memory.
    taken.clear();
    entrants.forEach(entrant -> entrant.measured.clear());
    return curves;
  }

  /** The operations take turns, so that each gets its most telling sizes. */
  private void chooseSizes(Communicator world, Planner planner, Budget share) {
    int turns = entrants.stream().mapToInt(it -> it.course.sizes().size()).max().orElseThrow();
    for (int turn = 0; turn < turns; turn++) {
      for (Entrant entrant : entrants) {
        if (turn < entrant.course.sizes().size()) {
          int bytes = entrant.course.sizes().get(turn);
          Shape shape = entrant.course.shape(world.size(), bytes);
          if (planner.algorithm(shape, limits.placement).equals(entrant.algorithm)) {
            consider(entrant, bytes, world, share);
          }
        }
      }
    }
  }

  private void consider(Entrant entrant, int bytes, Communicator world, Budget budget) {
    long buffers = entrant.course.bufferBytes(bytes, world.size());
    if (heldBytes + buffers > limits.memoryBytes) {
      leaveOut(entrant, bytes, "too little memory");
    } else if (!entrant.measured.isEmpty()
        && cost(entrant, bytes) + owed() > budget.secondsLeft()) {
      leaveOut(entrant, bytes, "too little time");
    } else {
      TrialTimes series =
          new TrialTimes(
              Trial.collective(world, entrant.course.operation(), bytes), limits.batchSeconds);
      series.sample();
      entrant.measured.put(bytes, series);
      taken.add(series);
      heldBytes += buffers;
    }
  }

  private double owed() {
    return (TrialTimes.ENOUGH - 1) * taken.stream().mapToDouble(TrialTimes::sampleSeconds).sum();
  }

  /** Goes on from the next smaller size. The smallest is always measured first. */
  private double cost(Entrant entrant, int bytes) {
    Map.Entry<Integer, TrialTimes> below = entrant.measured.headMap(bytes, false).lastEntry();
    double seconds = below.getValue().seconds();
    double perByte =
        below.getKey() >= BULK_BYTES
            ? seconds / below.getKey()
            : entrant.course.transfers(limits.placement.size()) / limits.bytesPerSecond;
    double iteration = seconds + (bytes - below.getKey()) * perByte;
    return iteration + TrialTimes.ENOUGH * TrialTimes.sampleSeconds(iteration, limits.batchSeconds);
  }

  private static void leaveOut(Entrant entrant, int bytes, String why) {
    entrant.leftOut.computeIfAbsent(why, _ -> new ArrayList<>()).add(bytes);
  }

  private static void report(Entrant entrant, Progress progress) {
    entrant.leftOut.forEach(
        (why, sizes) -> progress.leaveOut(entrant + " at " + sizes(sizes), why));
    List<Integer> thin =
        entrant.measured.entrySet().stream()
            .filter(it -> it.getValue().count() < TrialTimes.ENOUGH)
            .map(Map.Entry::getKey)
            .toList();
    if (!thin.isEmpty()) {
      progress.leaveOut("the third sample of " + entrant + " at " + sizes(thin), "too little time");
    }
  }

  private static String sizes(List<Integer> sizes) {
    return sizes.stream().sorted().map(Units::size).collect(Collectors.joining(", "));
  }

  private static Profile.Curve curve(Entrant entrant) {
    return new Profile.Curve(
        entrant.course.operation().key(),
        entrant.algorithm,
        entrant.measured.entrySet().stream()
            .map(it -> new Profile.Sample(it.getKey(), it.getValue().seconds()))
            .toList(),
        Optional.empty());
  }

  @Override
  public String toString() {
    return entrants.stream().map(Entrant::toString).collect(Collectors.joining(", "));
  }
}
