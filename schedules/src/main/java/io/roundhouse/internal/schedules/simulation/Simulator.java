package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Runs one collective on all its ranks, on symbols in place of data.
 *
 * <p>Every send waits for its receive, which is the least that a runtime may do. Sends meet
 * receives in a fixed order and a round's transfers never conflict, so this one run speaks for
 * every timing.
 */
public final class Simulator {
  private static final int STUCK_RANKS_SHOWN = 4;

  private final NetworkModel model;
  private final Terms terms = new Terms();
  private final List<SimulatedRank> ranks = new ArrayList<>();

  // A rank here has no transfer waiting, so its clock stands still.
  private final PriorityQueue<SimulatedRank> ready =
      new PriorityQueue<>(Comparator.comparingDouble(SimulatedRank::clock));

  private Simulator(List<Shape> shapes, List<Schedule> schedules, NetworkModel model) {
    this.model = model;
    for (int rank = 0; rank < shapes.size(); rank++) {
      ranks.add(
          new SimulatedRank(rank, shapes.size(), shapes.get(rank), schedules.get(rank), terms));
    }
  }

  /**
   * Proves that the schedules carry out the calls. Both lists are indexed by rank.
   *
   * @return the seconds until the last rank finishes, if all start together
   * @throws InvalidScheduleException at the first broken rule, deadlock or wrong result
   */
  public static double run(List<Shape> shapes, List<Schedule> schedules, NetworkModel model) {
    if (shapes.isEmpty() || shapes.size() != schedules.size()) {
      throw new IllegalArgumentException(
          "Each of at least one rank needs a shape and a schedule, but there are %d and %d"
              .formatted(shapes.size(), schedules.size()));
    }
    return new Simulator(shapes, schedules, model).run();
  }

  private double run() {
    ranks.forEach(this::resume);
    while (!ready.isEmpty()) {
      double now = ready.element().clock();
      startRounds(now).stream().forEach(sender -> transmit(ranks.get(sender), now));
    }
    requireNoneStuck();
    new Outcome(ranks, terms).check();
    return ranks.stream().mapToDouble(SimulatedRank::clock).max().orElseThrow();
  }

  /** Starts every round that is due now, and returns the ranks whose sends may meet a receive. */
  private BitSet startRounds(double now) {
    var senders = new BitSet();
    while (!ready.isEmpty() && ready.element().clock() <= now) {
      SimulatedRank rank = ready.remove();
      rank.startRound();
      for (Step.Transfer transfer : rank.waiting()) {
        senders.set(transfer instanceof Step.Send ? rank.rank : transfer.peer());
      }
      resume(rank);
    }
    return senders;
  }

  /** Moves the messages whose receives wait, in the sender's order. */
  private void transmit(SimulatedRank sender, double now) {
    for (var waiting = sender.waiting().iterator(); waiting.hasNext(); ) {
      if (waiting.next() instanceof Step.Send send) {
        SimulatedRank receiver = ranks.get(send.peer());
        Step.Transfer receive = receiver.takeReceiveFrom(sender.rank);
        if (receive != null) {
          waiting.remove();
          sender.send(send, receiver, receive, now, model);
          resume(sender);
          resume(receiver);
        }
      }
    }
  }

  private void resume(SimulatedRank rank) {
    if (rank.canStartRound()) {
      ready.add(rank);
    }
  }

  private void requireNoneStuck() {
    List<SimulatedRank> stuck = ranks.stream().filter(rank -> !rank.waiting().isEmpty()).toList();
    if (!stuck.isEmpty()) {
      throw new InvalidScheduleException(
          stuck.stream()
              .limit(STUCK_RANKS_SHOWN)
              .map(rank -> rank.place() + " at " + rank.waiting().getFirst())
              .collect(
                  Collectors.joining(
                      "; ",
                      "deadlock: %d of %d ranks wait for ever: "
                          .formatted(stuck.size(), ranks.size()),
                      "")));
    }
  }
}
