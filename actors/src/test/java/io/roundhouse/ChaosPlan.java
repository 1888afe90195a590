package io.roundhouse;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * All that a seed decides of a job. Only the timing is left to chance.
 *
 * @param cutsBothRails then all ranks meet first, as a peer that no rail ever reached has failed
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
    List<Mishap> mishaps) {
  static final int ROUNDS = 4;
  static final int OPERATIONS = 12;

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
    SILENT_RAIL
  }

  /** It begins {@code delayMicros} after the rank has reached the step. */
  record Mishap(Kind kind, int rank, int step, int delayMicros, int millis, int rail) {}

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
    return new ChaosPlan(
        seed,
        ranks,
        network,
        random.nextBoolean(),
        random.nextBoolean(),
        random.nextInt(3) == 0,
        random.nextInt(3) == 0,
        random.nextBoolean(),
        bothRails,
        mishaps);
  }

  String settings() {
    return (tiny ? Clusters.TINY : "")
        + """
        transports = tcp
        progress.lend-threads = %s
        rails { silence = 200ms, threading = %s }
        timeouts.stall-report = 10s
        """
            .formatted(lends, loopForEachRail ? "per-rail" : "single");
  }

  private static int delay(SplittableRandom random) {
    return random.nextBoolean() ? 0 : random.nextInt(3000);
  }
}
