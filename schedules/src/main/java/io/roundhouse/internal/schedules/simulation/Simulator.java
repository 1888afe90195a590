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
 * every timing. Likewise, a round on a board waits until all of its team have reached it, and then
 * takes one latency.
 */
public final class Simulator {
  private static final int STUCK_RANKS_SHOWN = 4;

  private final NetworkModel model;
  private final List<SimulatedRank> ranks;

  // A rank here has no transfer waiting, so its clock stands still.
  private final PriorityQueue<SimulatedRank> ready =
      new PriorityQueue<>(Comparator.comparingDouble(SimulatedRank::clock));

  private Simulator(List<SimulatedRank> ranks, NetworkModel model) {
    this.ranks = ranks;
    this.model = model;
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
    int size = shapes.size();
    var terms = new Terms();
    var ranks = new ArrayList<SimulatedRank>();
    for (int rank = 0; rank < size; rank++) {
      Shape shape = shapes.get(rank);
      var contract = Contract.of(shape, rank, size);
      ranks.add(
          new SimulatedRank(
              rank, size, contract, shape.unitBytes(), schedules.get(rank), terms::reduce));
    }
    double seconds = new Simulator(ranks, model).run();
    new EndState(ranks, new Results(shapes), terms).check();
    return seconds;
  }

  /**
   * Proves that the schedules keep the rules, that every send meets its receive and that nothing
   * deadlocks, but no particular result. Inputs and outputs hold data from the start; scratch does
   * not. All lists are indexed by rank.
   *
   * @return the seconds until the last rank finishes, if all start together and a unit is a byte
   * @throws InvalidScheduleException at the first broken rule or deadlock
   */
  public static double runUnchecked(
      List<Schedule> schedules, List<Long> inputUnits, List<Long> outputUnits, NetworkModel model) {
    int size = schedules.size();
    if (size == 0 || inputUnits.size() != size || outputUnits.size() != size) {
      throw new IllegalArgumentException(
          "Each of at least one rank needs a schedule and two lengths, but there are %d, %d and %d"
              .formatted(size, inputUnits.size(), outputUnits.size()));
    }
    var ranks = new ArrayList<SimulatedRank>();
    for (int rank = 0; rank < size; rank++) {
      var contract = Contract.open(inputUnits.get(rank), outputUnits.get(rank));
      // Only what has been written matters here, so any units may be reduced with any others.
      ranks.add(new SimulatedRank(rank, size, contract, 1, schedules.get(rank), (left, _) -> left));
    }
    return new Simulator(ranks, model).run();
  }

  private double run() {
    ranks.forEach(this::resume);
    while (!ready.isEmpty()) {
      double now = ready.element().clock();
      startRounds(now).stream().forEach(sender -> transmit(ranks.get(sender), now));
    }
    requireNoneStuck();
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
      if (rank.isAtBoard()) {
        meetAtBoard(rank, now);
      } else {
        resume(rank);
      }
    }
    return senders;
  }

  private void meetAtBoard(SimulatedRank last, double now) {
    List<SimulatedRank> team = last.team.stream().map(ranks::get).toList();
    if (!team.contains(last) || team.stream().anyMatch(member -> !member.team.equals(last.team))) {
      throw new InvalidScheduleException(last.place() + " has another team than its members");
    }
    if (team.stream().allMatch(SimulatedRank::isAtBoard)) {
      var slots = new Slots();
      team.forEach(member -> member.pin(slots));
      team.forEach(member -> member.take(slots, now + model.latencySeconds()));
      team.forEach(this::resume);
    }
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
    List<SimulatedRank> stuck = ranks.stream().filter(SimulatedRank::isStuck).toList();
    if (!stuck.isEmpty()) {
      throw new InvalidScheduleException(
          stuck.stream()
              .limit(STUCK_RANKS_SHOWN)
              .map(rank -> rank.place() + " at " + rank.awaited())
              .collect(
                  Collectors.joining(
                      "; ",
                      "deadlock: %d of %d ranks wait for ever: "
                          .formatted(stuck.size(), ranks.size()),
                      "")));
    }
  }
}
