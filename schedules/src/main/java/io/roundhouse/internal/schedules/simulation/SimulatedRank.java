package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's way through its schedule, and its clock. */
final class SimulatedRank {
  final int rank;
  final Contract contract;
  final RankData data;
  final List<Integer> team;

  private final int unitBytes;
  private final List<Round> rounds;
  private final RoundRules rules;
  private final List<Step.Transfer> waiting = new ArrayList<>();
  private int roundsStarted;
  private boolean atBoard;

  // The ranks known to have started, kept only where the contract asks. A send carries what was
  // known when its round began.
  private final BitSet heardOf = new BitSet();
  private final BitSet heardOfBeforeRound = new BitSet();

  private double clock;
  private double roundStart;
  private double linkOutFree;
  private double linkInFree;

  SimulatedRank(
      int rank,
      int size,
      Contract contract,
      int unitBytes,
      Schedule schedule,
      BinaryOperator<List<Piece>> reduction) {
    this.rank = rank;
    this.contract = contract;
    data = new RankData(rank, contract.data(), reduction);
    this.unitBytes = unitBytes;
    rounds = schedule.rounds();
    team = schedule.team();
    rules = new RoundRules(rank, size, contract, schedule.scratchUnits());
    heardOf.set(rank, contract.promises(Contract.Promise.WAITS_FOR_ALL));
  }

  /** When everything that has met its peer so far is over, in seconds. */
  double clock() {
    return clock;
  }

  BitSet heardOf() {
    return heardOf;
  }

  /** The transfers of the current round that have not met their peers. */
  List<Step.Transfer> waiting() {
    return waiting;
  }

  boolean canStartRound() {
    return waiting.isEmpty() && !atBoard && roundsStarted < rounds.size();
  }

  /** Runs the next round's local steps, and lets its transfers wait for their peers. */
  void startRound() {
    Round round = rounds.get(roundsStarted++);
    roundStart = clock;
    heardOfBeforeRound.or(heardOf);
    try {
      rules.check(round);
      atBoard = round.isOnBoard();
      if (!atBoard) {
        round.local().forEach(step -> data.run(step, Slots.NONE));
      }
    } catch (InvalidScheduleException e) {
      throw new InvalidScheduleException(place(), e);
    }
    waiting.addAll(round.transfers());
  }

  /** Whether it has started a round on the board, and waits for its team to do so. */
  boolean isAtBoard() {
    return atBoard;
  }

  void pin(Slots slots) {
    try {
      for (Step.Pin pin : rounds.get(roundsStarted - 1).pins()) {
        if (pin.at() < 0 || (pin.at() + pin.source().count()) * unitBytes > Round.SLOT_BYTES) {
          throw new InvalidScheduleException(pin + " does not fit a slot");
        }
        slots.pin(team.indexOf(rank), pin.at(), data.read(pin.source()), heardOf);
      }
    } catch (InvalidScheduleException e) {
      throw new InvalidScheduleException(place(), e);
    }
  }

  /** Ends its round on the board at the time {@code now}. */
  void take(Slots slots, double now) {
    try {
      for (Step.Local step : rounds.get(roundsStarted - 1).local()) {
        data.run(step, slots);
        if (step instanceof Step.Take take) {
          heardOf.or(slots.heardOf(take.place()));
        }
      }
    } catch (InvalidScheduleException e) {
      throw new InvalidScheduleException(place(), e);
    }
    atBoard = false;
    clock = now;
  }

  boolean isStuck() {
    return atBoard || !waiting.isEmpty();
  }

  /** For one that is stuck. */
  String awaited() {
    return atBoard ? "the board" : waiting.getFirst().toString();
  }

  /** Takes the first receive that waits for a peer. */
  Step.@Nullable Transfer takeReceiveFrom(int peer) {
    for (int index = 0; index < waiting.size(); index++) {
      Step.Transfer mine = waiting.get(index);
      if (mine.peer() == peer && !(mine instanceof Step.Send)) {
        return waiting.remove(index);
      }
    }
    return null;
  }

  /** Moves a message whose two sides met at the time {@code now}. */
  void send(
      Step.Send send,
      SimulatedRank receiver,
      Step.Transfer receive,
      double now,
      NetworkModel model) {
    try {
      receiver.data.receive(receive, data.read(send.source()));
    } catch (InvalidScheduleException e) {
      throw new InvalidScheduleException(place() + " to " + receiver.place(), e);
    }
    receiver.heardOf.or(heardOfBeforeRound);
    // A block is written whether or not its receiver has got there.
    boolean isBlock = rounds.get(roundsStarted - 1).delivery() == Round.Delivery.REMOTE_MEMORY;
    double start = Math.max(isBlock ? roundStart : now, Math.max(linkOutFree, receiver.linkInFree));
    double sent = start + model.linkSeconds(send.source().count() * unitBytes);
    linkOutFree = sent;
    receiver.linkInFree = sent;
    clock = Math.max(clock, sent);
    receiver.clock = Math.max(receiver.clock, sent + model.latencySeconds());
  }

  String place() {
    return "rank " + rank + " in round " + (roundsStarted - 1);
  }
}
