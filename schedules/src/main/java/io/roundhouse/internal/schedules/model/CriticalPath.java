package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.schedules.tuning.IdealNetwork;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Times a collective from a few ranks' schedules. A rank's rounds add up, as its peers are taken to
 * keep step with it. Where it last does nothing but receive, the path also goes back through the
 * sender, which is how a tree's depth counts.
 */
final class CriticalPath {
  /** Enough to go up and down any tree, and few enough to bound the schedules that are built. */
  private static final int MOST_HOPS = 40;

  private final IdealNetwork network;
  private final int unitBytes;
  private final IntFunction<List<Round>> planning;
  private final Map<Integer, List<Round>> planned = new HashMap<>();

  CriticalPath(IdealNetwork network, int unitBytes, IntFunction<List<Round>> planning) {
    this.network = network;
    this.unitBytes = unitBytes;
    this.planning = planning;
  }

  /** When a rank finishes, if all start together. */
  double seconds(int rank) {
    return until(rank, rounds(rank).size(), MOST_HOPS);
  }

  /** How long the first round takes in which a rank transfers anything. */
  double firstRoundSeconds(int rank) {
    return rounds(rank).stream()
        .filter(round -> !round.transfers().isEmpty())
        .mapToDouble(round -> seconds(round.transfers()))
        .findFirst()
        .orElse(0);
  }

  /** When a rank has finished its rounds before {@code end}. */
  private double until(int rank, int end, int hops) {
    List<Round> rounds = rounds(rank);
    int lastWait = end - 1;
    while (lastWait >= 0 && !onlyReceives(rounds.get(lastWait))) {
      lastWait--;
    }
    double clock = 0;
    for (int index = 0; index < end; index++) {
      clock += seconds(rounds.get(index).transfers());
      if (index == lastWait && hops > 0) {
        clock = Math.max(clock, arrival(rank, index, hops - 1));
      }
    }
    return clock;
  }

  /** When the last message of a round that only receives can be there. */
  private double arrival(int rank, int round, int hops) {
    int sender = rounds(rank).get(round).transfers().getLast().peer();
    long messages =
        rounds(rank).subList(0, round + 1).stream()
            .flatMap(earlier -> earlier.transfers().stream())
            .filter(transfer -> transfer.peer() == sender && !(transfer instanceof Step.Send))
            .count();
    List<Round> rounds = rounds(sender);
    for (int index = 0; index < rounds.size(); index++) {
      List<Step.Transfer> transfers = rounds.get(index).transfers();
      for (int place = 0; place < transfers.size(); place++) {
        if (transfers.get(place) instanceof Step.Send send && send.peer() == rank) {
          messages--;
          if (messages == 0) {
            return until(sender, index, hops) + oneWay(transfers.subList(0, place + 1), true);
          }
        }
      }
    }
    throw new IllegalStateException("Rank " + sender + " sends too little to rank " + rank);
  }

  private double seconds(List<Step.Transfer> transfers) {
    return Math.max(oneWay(transfers, true), oneWay(transfers, false));
  }

  private double oneWay(List<Step.Transfer> transfers, boolean outwards) {
    int messages = 0;
    double bytes = 0;
    long longest = 0;
    for (Step.Transfer transfer : transfers) {
      if ((transfer instanceof Step.Send) == outwards) {
        long length = units(transfer) * unitBytes;
        messages++;
        bytes += (double) length;
        longest = Math.max(longest, length);
      }
    }
    return network.seconds(messages, bytes, longest);
  }

  private List<Round> rounds(int rank) {
    return planned.computeIfAbsent(rank, planning::apply);
  }

  private static boolean onlyReceives(Round round) {
    return !round.transfers().isEmpty()
        && round.transfers().stream().noneMatch(Step.Send.class::isInstance);
  }

  private static long units(Step.Transfer transfer) {
    return switch (transfer) {
      case Step.Send send -> send.source().count();
      case Step.Receive receive -> receive.target().count();
      case Step.ReceiveReduce receive -> receive.target().count();
    };
  }
}
