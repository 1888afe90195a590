package io.roundhouse.internal.cli.tune;

import io.roundhouse.internal.cli.bench.Trial;
import io.roundhouse.internal.cli.bench.Units;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Placement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Times the algorithms of each operation against each other. At each size they take turns, so that
 * a change in the machine's speed meets all alike. A size is taken on only if enough samples of it
 * fit beside those still owed to the sizes before it. The rest of the time goes to further rounds.
 */
final class Race {
  private static final int MOST_ROUNDS = 15;
  private static final int WARMING_BYTES = 20 << 10;
  private static final int WARMING_ITERATIONS = 16;

  /** Below this size, a time says little about the time of a byte. */
  private static final int BULK_BYTES = 64 << 10;

  /**
   * What bounds the sizes.
   *
   * @param bytesPerSecond a rank's part of the network
   * @param memoryBytes what a rank may hold in buffers
   */
  record Limits(
      Placement placement, double bytesPerSecond, long memoryBytes, double batchSeconds) {}

  /** The algorithms of one operation at one size. */
  private record Heat(Course course, int bytes, List<TrialTimes> rivals) {
    double roundSeconds() {
      return rivals.stream().mapToDouble(TrialTimes::sampleSeconds).sum();
    }

    /** In another order each time, since each inherits the queues of the one before. */
    void runRound() {
      List<TrialTimes> order = new ArrayList<>(rivals);
      Collections.shuffle(order, new Random(rounds()));
      order.forEach(TrialTimes::sample);
    }

    int rounds() {
      return rivals.getFirst().count();
    }
  }

  private final Map<Lineup.Entrant, NavigableMap<Integer, TrialTimes>> measured =
      new LinkedHashMap<>();
  private final List<Heat> heats = new ArrayList<>();
  private final Limits limits;
  private final Progress progress;
  private long heldBytes;

  Race(List<Lineup.Entrant> entrants, Limits limits, Progress progress) {
    this.limits = limits;
    this.progress = progress;
    entrants.forEach(entrant -> measured.put(entrant, new TreeMap<>()));
  }

  /**
   * Collective. Runs every algorithm on small and on chunked data, and returns whether the times
   * settled.
   */
  boolean warmUp(Budget budget) {
    List<Trial> small = measured.keySet().stream().map(it -> it.trial(Double.BYTES)).toList();
    List<Trial> chunked = measured.keySet().stream().map(it -> it.trial(WARMING_BYTES)).toList();
    return Settling.await(
        budget,
        () ->
            small.stream().mapToDouble(it -> it.batchSeconds(WARMING_ITERATIONS)).sum()
                + chunked.stream().mapToDouble(it -> it.batchSeconds(2)).sum());
  }

  /** Collective. Measures until the budget is spent, and returns a curve for each algorithm. */
  List<Profile.Curve> run(Budget budget) {
    chooseSizes(budget);
    for (int round = 1; round < MOST_ROUNDS; round++) {
      if (round % TrialTimes.ENOUGH == 1 && budget.secondsLeft() > 0) {
        progress.say("round %d of at most %d".formatted(round + 1, MOST_ROUNDS));
      }
      for (Heat heat : heats) {
        if (heat.roundSeconds() < budget.secondsLeft()) {
          heat.runRound();
        }
      }
    }
    for (Course course : Course.ALL) {
      leaveOut(
          "the third sample of ",
          course,
          heats.stream()
              .filter(it -> it.course.equals(course) && it.rounds() < TrialTimes.ENOUGH)
              .map(Heat::bytes)
              .toList(),
          "too little time");
    }
    return measured.entrySet().stream()
        .filter(it -> !it.getValue().isEmpty())
        .map(it -> curve(it.getKey(), it.getValue()))
        .toList();
  }

  /** The operations take turns, so that each gets its most telling sizes. */
  private void chooseSizes(Budget budget) {
    Map<Course, Map<String, List<Integer>>> leftOut = new LinkedHashMap<>();
    int turns = Course.ALL.stream().mapToInt(it -> it.sizes().size()).max().orElseThrow();
    for (int turn = 0; turn < turns; turn++) {
      for (Course course : Course.ALL) {
        if (turn < course.sizes().size()) {
          int bytes = course.sizes().get(turn);
          tryHeat(course, bytes, budget)
              .ifPresent(
                  why ->
                      leftOut
                          .computeIfAbsent(course, _ -> new TreeMap<>())
                          .computeIfAbsent(why, _ -> new ArrayList<>())
                          .add(bytes));
        }
      }
    }
    leftOut.forEach(
        (course, reasons) -> reasons.forEach((why, sizes) -> leaveOut("", course, sizes, why)));
  }

  /** Runs a size's first round, or returns why not. */
  private Optional<String> tryHeat(Course course, int bytes, Budget budget) {
    List<Lineup.Entrant> entrants =
        measured.keySet().stream()
            .filter(it -> it.course().equals(course) && it.runs(bytes, limits.placement))
            .toList();
    long buffers = entrants.size() * course.bufferBytes(bytes, limits.placement.size());
    if (heldBytes + buffers > limits.memoryBytes) {
      return Optional.of("too little memory");
    }
    if (bytes != course.sizes().getFirst()
        && entrants.stream().mapToDouble(it -> cost(it, bytes)).sum() + owed()
            > budget.secondsLeft()) {
      return Optional.of("too little time");
    }
    Heat heat = new Heat(course, bytes, new ArrayList<>());
    for (Lineup.Entrant entrant : entrants) {
      heat.rivals.add(new TrialTimes(entrant.trial(bytes), limits.batchSeconds));
      timesOf(entrant).put(bytes, heat.rivals.getLast());
    }
    if (!entrants.isEmpty()) {
      heat.runRound();
      heats.add(heat);
      heldBytes += buffers;
    }
    return Optional.empty();
  }

  private NavigableMap<Integer, TrialTimes> timesOf(Lineup.Entrant entrant) {
    return Objects.requireNonNull(measured.get(entrant));
  }

  private double owed() {
    return (TrialTimes.ENOUGH - 1) * heats.stream().mapToDouble(Heat::roundSeconds).sum();
  }

  /** Estimates the seconds that enough samples of a size take, from the next smaller size's. */
  private double cost(Lineup.Entrant entrant, int bytes) {
    Map.Entry<Integer, TrialTimes> below = timesOf(entrant).lowerEntry(bytes);
    int knownBytes = below == null ? 0 : below.getKey();
    double seconds = below == null ? 0 : below.getValue().seconds();
    double perByte =
        knownBytes >= BULK_BYTES
            ? seconds / knownBytes
            : entrant.course().transfers(limits.placement.size()) / limits.bytesPerSecond;
    double iteration = seconds + (bytes - knownBytes) * perByte;
    return iteration + TrialTimes.ENOUGH * TrialTimes.sampleSeconds(iteration, limits.batchSeconds);
  }

  private void leaveOut(String part, Course course, List<Integer> sizes, String why) {
    if (!sizes.isEmpty()) {
      String list = sizes.stream().sorted().map(Units::size).collect(Collectors.joining(", "));
      progress.leaveOut(part + course.operation().key() + " at " + list, why);
    }
  }

  private static Profile.Curve curve(
      Lineup.Entrant entrant, NavigableMap<Integer, TrialTimes> times) {
    return new Profile.Curve(
        entrant.course().operation().key(),
        entrant.algorithm(),
        times.entrySet().stream()
            .map(it -> new Profile.Sample(it.getKey(), it.getValue().seconds()))
            .toList(),
        Optional.empty());
  }
}
