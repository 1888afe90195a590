package io.roundhouse.tests;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.RevokedException;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import io.roundhouse.TimedOutException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * For four netlab hosts with two rails: checked rounds of work, of which the seed upsets one. Each
 * rank ends with a line that says how far it got. It takes netlab's path and the seed.
 */
public final class PartitionDrill {
  private static final int RANKS = 4;
  private static final int ROUNDS = 12;

  private enum Upset {
    CUT_ONE,
    CUT_HALVES,
    DEAFEN,
    PAUSE,
    KILL,
    FILL_HEAP,
    USE_UP_DESCRIPTORS,
    LOSE_RAIL_AND_PAUSE,
    LOSE_RAIL_AND_DIE,
    TIME_OUT,
    OVERFLOW_STACK
  }

  private static final List<Object> HOARD = new ArrayList<>();

  private PartitionDrill() {}

  public static void main(String[] arguments) throws Exception {
    long seed = Long.parseLong(arguments[1]);
    SplittableRandom random = new SplittableRandom(seed);
    Upset upset = Upset.values()[(int) (seed % Upset.values().length)];
    int victim = random.nextInt(RANKS);
    int partner = (victim + random.nextInt(1, RANKS)) % RANKS;
    int upsetRound = upset == Upset.USE_UP_DESCRIPTORS ? 0 : random.nextInt(1, ROUNDS - 2);
    try (Roundhouse job = Roundhouse.start()) {
      Communicator team = job.world();
      boolean due = team.rank() == victim;
      int members = 0;
      for (int round = 0; round < ROUNDS; ) {
        int[] data = new int[random.nextInt(1, 1 << random.nextInt(4, 19))];
        Arrays.fill(data, 1 << job.world().rank());
        if (due && round == upsetRound && upset == Upset.USE_UP_DESCRIPTORS) {
          useUpDescriptors();
        }
        if (due && round == upsetRound && upset == Upset.OVERFLOW_STACK) {
          probeFromTheDeep(team);
        }
        int[] everyone = IntStream.range(0, team.size()).toArray();
        Request<?> sum =
            Request.all(
                    List.of(
                        team.allreduce(Buffer.of(data), Reduction.SUM),
                        team.among(everyone, round)))
                .orTimeout(
                    due && round == upsetRound && upset == Upset.TIME_OUT
                        ? Duration.ZERO
                        : Duration.ofMinutes(1));
        if (due && round == upsetRound) {
          due = false;
          begin(upset, arguments[0], victim, partner);
        }
        if (team.agree(succeeds(sum, team) ? 1 : 0).join() == 0) {
          team = team.shrink().join();
          continue;
        }
        members = data[0];
        if (Integer.bitCount(members) != team.size()
            || Arrays.stream(data).distinct().count() != 1) {
          throw new AssertionError("a wrong sum in round " + round);
        }
        round++;
      }
      System.out.println(
          "finished with the ranks " + BitSet.valueOf(new long[] {members}) + " after " + upset);
    } catch (RoundhouseException e) {
      System.out.println("stopped after " + upset + ": " + e.getMessage());
    }
  }

  private static boolean succeeds(Request<?> request, Communicator team) {
    try {
      request.join();
      return true;
    } catch (RankFailedException | RevokedException | TimedOutException e) {
      team.revoke();
      return false;
    }
  }

  private static void begin(Upset upset, String netlab, int victim, int partner) throws Exception {
    String host = "lab" + victim;
    switch (upset) {
      case CUT_ONE -> onBothRails(rail -> List.of(netlab, "cut", host, rail));
      case CUT_HALVES -> onBothRails(rail -> List.of(netlab, "split", rail, host, "lab" + partner));
      case DEAFEN -> onBothRails(rail -> List.of(netlab, "deafen", host, rail));
      case PAUSE -> pause(7);
      case LOSE_RAIL_AND_PAUSE, LOSE_RAIL_AND_DIE -> {
        run(netlab, "cut", host, "" + partner % 2);
        Thread.sleep(2000);
        if (upset == Upset.LOSE_RAIL_AND_DIE) {
          begin(Upset.KILL, netlab, victim, partner);
        }
        pause(2);
      }
      case KILL -> {
        System.out.println("stopped after KILL");
        Runtime.getRuntime().halt(0);
      }
      case FILL_HEAP -> fillHeapForASecond();
      case USE_UP_DESCRIPTORS, TIME_OUT, OVERFLOW_STACK -> {}
    }
  }

  private static void onBothRails(Function<String, List<String>> command) throws Exception {
    for (String rail : List.of("0", "1")) {
      run(command.apply(rail).toArray(String[]::new));
    }
  }

  private static void pause(int seconds) throws Exception {
    run(
        "sh",
        "-c",
        "kill -STOP %1$d; sleep %2$d; kill -CONT %1$d"
            .formatted(ProcessHandle.current().pid(), seconds));
  }

  /** It probes with ever more stack, until that no longer overflows it. */
  @SuppressWarnings("InfiniteRecursion")
  private static void probeFromTheDeep(Communicator team) {
    try {
      probeFromTheDeep(team);
    } catch (StackOverflowError e) {
      var _ = team.tryProbe(team.rank(), 0);
    }
  }

  private static void fillHeapForASecond() throws InterruptedException {
    Thread.sleep(1);
    try {
      while (true) {
        HOARD.add(new byte[1000]);
      }
    } catch (OutOfMemoryError full) {
      try {
        Thread.sleep(1000);
      } catch (OutOfMemoryError again) {
        HOARD.clear();
      }
    } finally {
      HOARD.clear();
    }
  }

  /** It leaves the JVM enough to load classes. */
  private static void useUpDescriptors() throws IOException {
    try {
      while (true) {
        HOARD.add(new FileInputStream("/dev/null"));
      }
    } catch (FileNotFoundException none) {
      for (int i = 0; i < 8; i++) {
        ((FileInputStream) HOARD.removeLast()).close();
      }
    }
  }

  private static void run(String... command) throws Exception {
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new AssertionError("this failed: " + List.of(command));
    }
  }
}
