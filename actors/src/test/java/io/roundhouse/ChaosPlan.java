package io.roundhouse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * All that a seed decides of a job. Only the timing is left to chance.
 *
 * @param cutsBothRails then all ranks meet first, as a peer that no rail ever reached has failed
 * @param limitsTime whether some requests get a time limit that they may miss
 * @param side the ranks on one side of a partition
 * @param jvmOfRank empty unless some ranks are threads of one JVM
 */
record ChaosPlan(
    long seed,
    int ranks,
    Network network,
    boolean tiny,
    boolean lends,
    boolean loopForEachRail,
    boolean allocates,
    boolean revokesAtOnce,
    boolean cutsBothRails,
    boolean leastSettings,
    boolean closesEarly,
    boolean limitsTime,
    Set<Integer> side,
    List<Integer> jvmOfRank,
    List<Mishap> mishaps) {
  /** From here on, ranks share JVMs. */
  static final long FIRST_MIXED_SEED = 1_000_000;

  static final int ROUNDS = 4;
  static final int OPERATIONS = 12;

  private static final int UNREACHABLE_MILLIS = 400;

  private static final String LEAST =
      """
    messages { eager-limit = 0, ring-size = 1KiB, unexpected-payload = 0, unexpected-envelopes = 1, unexpected-total = 1 }
    pipeline { first-chunk = 64, growth = 1, largest-chunk = 4KiB, port-window = 4KiB, slots = 1, window = 1 }
    progress { spin = 0, slow-callback = 1ms }
    remote-memory.degree = 1
    """;

  /** A rank takes a step for each operation that it starts or waits for, and one to agree. */
  private static final int STEPS = ROUNDS * (2 * OPERATIONS + 1);

  enum Network {
    SHM,
    TCP,
    MIXED
  }

  enum Kind {
    KILL,
    PAUSE,
    SLOW_RECEIVER,
    BROKEN_RAIL,
    SILENT_RAIL,
    NO_HEAP,
    NO_DIRECT_MEMORY,
    NO_DESCRIPTORS,
    PARTITION,
    ONE_WAY_PARTITION,
    PAUSE_PAST_THE_LIMIT,
    STACK_OVERFLOW,
    /** The rail of the first control connections dies for good. */
    DEAD_RAIL,
    KILL_OF_JVM;

    /** Whether live ranks may be given up. */
    boolean silences() {
      return this == PARTITION || this == ONE_WAY_PARTITION || this == PAUSE_PAST_THE_LIMIT;
    }
  }

  /** It begins {@code delayMicros} after the rank has reached the step. */
  record Mishap(Kind kind, int rank, int step, int delayMicros, int millis, int rail) {
    /** These hold from the start, since links are made then. */
    boolean refusesLinks() {
      return kind == Kind.NO_DIRECT_MEMORY || kind == Kind.NO_DESCRIPTORS;
    }
  }

  static ChaosPlan of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int ranks = random.nextInt(2, 7);
    Network network = Network.values()[random.nextInt(ranks == 2 ? 2 : 3)];
    boolean bothRails = network != Network.SHM && random.nextInt(4) == 0;
    int onlyRail = random.nextInt(2);
    List<Mishap> mishaps = new ArrayList<>();
    int victim = random.nextInt(3) == 0 ? 0 : random.nextInt(ranks);
    int step = random.nextInt(STEPS);
    for (int kills = Math.min(random.nextInt(3), ranks - 1); kills > 0; kills--) {
      mishaps.add(new Mishap(Kind.KILL, victim, step, delay(random), 0, 0));
      victim = (victim + random.nextInt(1, ranks)) % ranks;
      // Often the second dies while the others recover from the first.
      step = Math.min(step + random.nextInt(2 * OPERATIONS + 4), STEPS - 1);
    }
    for (int left = random.nextInt(2, 7); left > 0; left--) {
      Kind kind = Kind.values()[random.nextInt(1, network == Network.SHM ? 3 : 5)];
      mishaps.add(
          new Mishap(
              // A silenced link stays so for good, and silence on all rails counts as a pause.
              kind == Kind.SILENT_RAIL && bothRails ? Kind.BROKEN_RAIL : kind,
              random.nextInt(ranks),
              random.nextInt(STEPS),
              delay(random),
              random.nextInt(1, random.nextInt(16) == 0 ? 700 : 30),
              bothRails ? random.nextInt(2) : onlyRail));
    }
    Set<Integer> side = new HashSet<>();
    int sideSize = random.nextBoolean() ? ranks / 2 : random.nextInt(1, ranks);
    while (side.size() < sideSize) {
      side.add(random.nextInt(ranks));
    }
    if (random.nextInt(4) < (network == Network.TCP ? 3 : 1)) {
      Kind kind =
          network == Network.TCP
              ? Kind.values()[random.nextInt(Kind.NO_HEAP.ordinal(), Kind.STACK_OVERFLOW.ordinal())]
              : Kind.NO_HEAP;
      // Half of the partitions heal, some of them near the limit.
      int millis =
          kind == Kind.PAUSE_PAST_THE_LIMIT
              ? random.nextInt(1000, 2500)
              : random.nextBoolean() ? random.nextInt(2000) : Integer.MAX_VALUE;
      if (kind.silences()
          || mishaps.stream().filter(it -> it.kind == Kind.KILL).count() < ranks - 1) {
        mishaps.add(
            new Mishap(
                kind, random.nextInt(ranks), random.nextInt(STEPS), delay(random), millis, 0));
      }
    }
    SplittableRandom more = new SplittableRandom(~seed);
    if (more.nextInt(4) == 0) {
      mishaps.add(
          new Mishap(Kind.STACK_OVERFLOW, more.nextInt(ranks), more.nextInt(STEPS), 0, 0, 0));
    }
    boolean losesRail =
        network == Network.TCP
            && mishaps.stream().noneMatch(it -> it.kind.silences() || it.refusesLinks())
            && more.nextInt(4) > 0;
    if (losesRail) {
      loseRail(mishaps, more, ranks);
    }
    return new ChaosPlan(
        seed,
        ranks,
        network,
        random.nextBoolean(),
        random.nextBoolean(),
        random.nextInt(3) == 0,
        random.nextInt(3) == 0,
        random.nextBoolean(),
        (bothRails || losesRail) && mishaps.stream().noneMatch(Mishap::refusesLinks),
        random.nextInt(6) == 0,
        random.nextBoolean(),
        more.nextInt(3) == 0,
        side,
        seed >= FIRST_MIXED_SEED ? jvms(more, ranks, network, side, mishaps) : List.of(),
        mishaps.stream()
            .filter(
                it ->
                    !bothRails
                        || it.kind != Kind.BROKEN_RAIL
                        || mishaps.stream().noneMatch(Mishap::refusesLinks))
            .toList());
  }

  /** No JVM spans a partition, or two hosts. Half of those that lose a rank die whole. */
  private static List<Integer> jvms(
      SplittableRandom random,
      int ranks,
      Network network,
      Set<Integer> side,
      List<Mishap> mishaps) {
    boolean splits = mishaps.stream().anyMatch(it -> it.kind.silences());
    int most = random.nextInt(1, 4);
    List<Integer> jvms =
        IntStream.range(0, ranks)
            .mapToObj(
                rank ->
                    4 * random.nextInt(most)
                        + (splits && side.contains(rank) ? 2 : 0)
                        + (network == Network.MIXED && isOnFirstHost(rank, ranks) ? 1 : 0))
            .toList();
    Optional<Mishap> kill = mishaps.stream().filter(it -> it.kind == Kind.KILL).findFirst();
    if (kill.isPresent() && random.nextBoolean()) {
      Mishap first = kill.get();
      mishaps.set(
          mishaps.indexOf(first),
          new Mishap(Kind.KILL_OF_JVM, first.rank, first.step, first.delayMicros, 0, 0));
    }
    return jvms;
  }

  /** On a mixed network, these share memory. */
  static boolean isOnFirstHost(int rank, int ranks) {
    return rank < (ranks + 1) / 2;
  }

  /** The ranks that a kill takes. */
  List<Integer> victimsOf(Mishap kill) {
    return kill.kind == Kind.KILL
        ? List.of(kill.rank)
        : IntStream.range(0, ranks)
            .filter(rank -> jvmOfRank.get(rank).equals(jvmOfRank.get(kill.rank)))
            .boxed()
            .toList();
  }

  /** Afterwards ranks pause and the other rail breaks, so that links must be made anew. */
  private static void loseRail(List<Mishap> mishaps, SplittableRandom random, int ranks) {
    mishaps.removeIf(it -> it.kind == Kind.SILENT_RAIL || it.kind == Kind.BROKEN_RAIL);
    int rank = random.nextInt(ranks);
    int step = random.nextInt(STEPS / 2);
    mishaps.add(new Mishap(Kind.DEAD_RAIL, rank, step, 0, 0, 0));
    mishaps.add(
        new Mishap(
            Kind.PAUSE,
            rank,
            step + random.nextInt(1, STEPS / 2),
            delay(random),
            random.nextInt(300, 900),
            0));
    mishaps.add(
        new Mishap(
            Kind.BROKEN_RAIL,
            rank,
            step + random.nextInt(1, STEPS / 2),
            0,
            random.nextInt(1, 30),
            1));
  }

  /** A partition that heals leaves any mixture of dead and live links, so no side may be whole. */
  boolean heals() {
    return mishaps.stream()
        .anyMatch(
            it ->
                it.kind.silences()
                    && it.kind != Kind.PAUSE_PAST_THE_LIMIT
                    && it.millis != Integer.MAX_VALUE);
  }

  boolean has(Kind kind) {
    return mishaps.stream().anyMatch(mishap -> mishap.kind == kind);
  }

  boolean silences() {
    return mishaps.stream().anyMatch(mishap -> mishap.kind.silences());
  }

  String settings() {
    return (leastSettings ? LEAST : tiny ? Clusters.TINY : "")
        + boardSettings()
        + (silences()
            ? "timeouts { stall-report = 400ms, unreachable = " + UNREACHABLE_MILLIS + "ms }\n"
            : "timeouts.stall-report = 10s\n")
        + (jvmOfRank.isEmpty() ? "transports = tcp\n" : "")
        + """
        progress.lend-threads = %s
        rails { silence = 200ms, threading = %s }
        """
            .formatted(lends, loopForEachRail ? "per-rail" : "single");
  }

  /**
   * On shared memory, communicators earn their boards, or have them at once, or run out of them.
   */
  private String boardSettings() {
    return seed % 4 == 0 ? "" : BoardTest.FORCED + (seed % 4 == 1 ? "limits.boards = 2\n" : "");
  }

  private static int delay(SplittableRandom random) {
    return random.nextBoolean() ? 0 : random.nextInt(3000);
  }
}
