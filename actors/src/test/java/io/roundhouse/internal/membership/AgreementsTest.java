package io.roundhouse.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.News;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Agreements on a simulated network, which delivers in any order between pairs, kills ranks and
 * splits.
 */
class AgreementsTest {
  private static final class Network {
    final SplittableRandom random;
    final int size;
    final List<Ranks> ranks = new ArrayList<>();
    final List<Agreements> agreements = new ArrayList<>();
    final Map<List<Integer>, ArrayDeque<Runnable>> queues = new HashMap<>();
    final List<ArrayDeque<Runnable>> busy = new ArrayList<>();
    final Map<Integer, Object> results = new HashMap<>();
    final Map<Integer, Set<Integer>> partners = new HashMap<>();
    final BitSet dead = new BitSet();
    final BitSet side = new BitSet();

    Network(long seed, int size) {
      random = new SplittableRandom(seed);
      this.size = size;
      for (int rank = 0; rank < size; rank++) {
        int self = rank;
        ranks.add(new Ranks(command -> onCommand(self, command)));
        agreements.add(new Agreements(ranks.getLast(), 1024));
        post(self, self, () -> start(self));
      }
    }

    void start(int rank) {
      agreements
          .get(rank)
          .start(
              new Agreements.Motion(
                  Group.world(rank, size),
                  0,
                  ~(1 << rank),
                  "agree()",
                  () -> false,
                  verdict -> results.put(rank, verdict),
                  fault -> results.put(rank, fault)));
    }

    void onCommand(int from, LinkActor.Command command) {
      if (command instanceof LinkActor.Tell(int to, Notice.Ballot ballot)) {
        partners.computeIfAbsent(from, _ -> new HashSet<>()).add(to);
        post(
            from,
            to,
            () -> {
              if (side.get(from) == side.get(to)) {
                agreements.get(to).onBallot(from, ballot);
              }
            });
      }
    }

    void post(int from, int to, Runnable event) {
      ArrayDeque<Runnable> queue =
          queues.computeIfAbsent(List.of(from, to), _ -> new ArrayDeque<>());
      if (queue.isEmpty()) {
        busy.add(queue);
      }
      queue.add(
          () -> {
            if (!dead.get(to)) {
              event.run();
            }
          });
    }

    /** What a rank had yet to send may be lost with it. */
    void kill(int victim) {
      dead.set(victim);
      for (int to = 0; to < size; to++) {
        ArrayDeque<Runnable> unsent = queues.get(List.of(victim, to));
        if (unsent != null && random.nextBoolean()) {
          unsent.clear();
          busy.removeIf(ArrayDeque::isEmpty);
        }
        notice(victim, to, side.get(victim) == side.get(to) ? News.How.ENDED : News.How.SILENT);
      }
    }

    void split() {
      IntStream.range(0, size).forEach(rank -> side.set(rank, random.nextBoolean()));
      for (int a = 0; a < size; a++) {
        for (int b = 0; b < size; b++) {
          if (side.get(a) != side.get(b)) {
            notice(a, b, News.How.SILENT);
          }
        }
      }
    }

    void notice(int lost, int at, News.How how) {
      if (lost != at) {
        post(
            lost,
            at,
            () -> {
              ranks.get(at).onDeparted(lost, how);
              agreements.get(at).advanceAll();
            });
      }
    }

    void run(int steps) {
      for (; steps > 0 && !busy.isEmpty(); steps--) {
        int pick = random.nextInt(busy.size());
        Runnable event = busy.get(pick).remove();
        if (busy.get(pick).isEmpty()) {
          busy.remove(pick);
        }
        event.run();
      }
    }
  }

  @Test
  void allLiveRanksEndAndNoTwoGetDifferentVerdicts() {
    for (long seed = 0; seed < 1500; seed++) {
      Network network = new Network(seed, 2 + (int) (seed % 29));
      SplittableRandom random = network.random;
      boolean splits = random.nextBoolean();
      for (int kills = random.nextInt(Math.min(4, network.size)); kills > 0; kills--) {
        network.run(random.nextInt(4 * network.size));
        network.kill(
            random.nextBoolean() ? network.dead.nextClearBit(0) : random.nextInt(network.size));
      }
      network.run(random.nextInt(4 * network.size));
      if (splits) {
        network.split();
      }
      network.run(Integer.MAX_VALUE);

      List<Integer> live =
          IntStream.range(0, network.size).filter(rank -> !network.dead.get(rank)).boxed().toList();
      assertThat(network.results.keySet()).as("ended, with seed %d", seed).containsAll(live);
      assertThat(
              network.results.values().stream()
                  .filter(Agreements.Verdict.class::isInstance)
                  .distinct())
          .as("seed %d", seed)
          .hasSizeLessThanOrEqualTo(1);
      for (int rank : splits ? List.<Integer>of() : live) {
        assertThat(network.results.get(rank))
            .as("seed %d", seed)
            .isInstanceOfSatisfying(
                Agreements.Verdict.class,
                verdict -> assertThat(verdict.flag() & 1 << rank).isZero());
      }
    }
  }

  @Test
  void eachOfManyRanksTalksToAFew() {
    Network network = new Network(1, 500);
    network.run(Integer.MAX_VALUE);
    assertThat(network.results).hasSize(500);
    assertThat(network.partners.values())
        .allMatch(partners -> partners.size() <= Family.DEGREE + 1);
  }
}
