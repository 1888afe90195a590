package io.roundhouse.internal.operation;

import io.roundhouse.internal.board.Board;
import io.roundhouse.internal.board.CallLog;
import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a communicator's calls have its board. All ranks give a call the same steps
 * when it starts, whatever then becomes of it, and the calls take turns.
 */
public final class Seats {
  /** A communicator shows that it is in use by so many calls that a board could serve. */
  public static final int CALLS_TO_EARN_A_BOARD = 8;

  private enum Status {
    UNASKED,
    /** This rank has offered its panel, and waits for the others'. */
    OFFERED,
    OPEN,
    /** For good. */
    REFUSED
  }

  /** Whether this rank would give the communicator a panel. */
  public boolean isEntitled;

  /** Null unless the team shares a JVM. */
  public @Nullable Shelf shelf;

  /** That of the messages which the board stands in for. */
  public int eagerLimit;

  private final Context context;
  private final Chain<Seat> queue = new Chain<>();
  private Status status = Status.UNASKED;
  private int callsToEarn = CALLS_TO_EARN_A_BOARD;
  private @Nullable Board board;
  private @Nullable Counters counters;
  private @Nullable Seat holder;

  /** The members at the board's places. It is empty until the calls use the board. */
  private int[] team = {};

  /** By place, why a member takes no more steps. */
  private @Nullable Fault @Nullable [] departures;

  private long steps;
  private long digest;

  /** Up to this call, the members' logs have been compared. */
  private long compared = -1;

  Seats(Context context) {
    this.context = context;
    digest = context.id;
  }

  /** For each ordinary call, once it has its number. One that cannot start has no seat. */
  public void admit(Run<?> run, @Nullable Seat seat) {
    Routine.OnBoard call = run.routine.onBoard();
    if (board != null) {
      board.log(run.tag, run.routine.signature());
    }
    if (call == null || ((status != Status.OPEN || callsToEarn > 0) && !earns(call))) {
      return;
    }
    digest = (digest + call.digest() + run.tag) * 0x9E3779B97F4A7C15L;
    long first = steps + 1;
    steps += call.steps();
    if (seat == null) {
      advance();
      return;
    }
    seat.context = context;
    seat.run = run;
    seat.tag = run.tag;
    seat.step = first;
    seat.lastStep = steps;
    seat.digest = digest;
    if (holder == null && status == Status.OPEN) {
      holder = seat;
      run.routine = call.routine();
    } else {
      queue.add(seat);
    }
  }

  /** For the seat that has its turn. */
  @SuppressWarnings("NullAway")
  public Board board() {
    return board;
  }

  /** The holder has ended a round. Returns whether it has more on the board. */
  @SuppressWarnings("NullAway")
  public boolean endRound(Seat seat, Routine.Moves round) {
    counters.add(Counters.Kind.BYTES_SENT, round.pinnedBytes());
    counters.add(Counters.Kind.BYTES_RECEIVED, round.takenBytes());
    if (seat.step == seat.lastStep) {
      leave(seat);
      return false;
    }
    board.finish(seat.step++);
    return true;
  }

  /**
   * The holder has to wait for the member at that place. Returns why it is no use to wait, if it is
   * none.
   */
  public @Nullable Fault block(Seat seat, int place) {
    Fault departure = departures == null ? null : departures[place];
    if (departure != null) {
      board().stopWaiting();
    }
    seat.member = team[place];
    seat.isBlocked = departure == null;
    return departure == null ? null : context.interrupter.explain(departure, seat);
  }

  /** The run needs the board no more, or has failed. */
  @SuppressWarnings("ReferenceEquality")
  public void leave(Seat seat) {
    seat.endWait();
    seat.run = null;
    if (seat == holder) {
      holder = null;
      advance();
    } else {
      queue.remove(seat);
    }
  }

  /** What the holder waited for has happened. */
  public void onReady() {
    Seat seat = holder;
    if (seat != null) {
      seat.endWait();
      seat.wake();
    }
  }

  /** Has the run of that call, or all runs, look again at whether they can go on. */
  public void interrupt(long call) {
    if (holder != null && (call == Notice.Revoke.EVERYTHING || call == holder.tag)) {
      board().stopWaiting();
      onReady();
    }
    if (call == Notice.Revoke.EVERYTHING) {
      queue.stream().forEach(Seat::wake);
    } else if (!queue.isEmpty()) {
      Run<?> run = context.calls.pending.find(0, call);
      Seat seat = run == null ? null : run.runner.seat(context);
      if (seat != null && queue.contains(seat)) {
        seat.wake();
      }
    }
  }

  public boolean isAsked() {
    return status != Status.UNASKED;
  }

  /** This rank has its panel. The others have yet to join the board. */
  public void onOffered(Board made, Counters rail, int eagerLimit, @Nullable Shelf own) {
    this.eagerLimit = eagerLimit;
    shelf = own;
    status = Status.OFFERED;
    board = made;
    counters = rail;
    for (long back = CallLog.CALLS; back > 0; back--) {
      long call = context.calls.before(back);
      Signature signature = context.calls.signatureOf(call);
      if (signature != null) {
        made.log(call, signature);
      }
    }
  }

  /** All members have joined. */
  public void onOpened() {
    status = Status.OPEN;
    advance();
    if (hasDepartures()) {
      interrupt(Notice.Revoke.EVERYTHING);
    }
  }

  /** There is no board from now on. No call may have begun to use it. */
  public void onRefused() {
    status = Status.REFUSED;
    board = null;
    for (Seat seat; (seat = queue.first()) != null; ) {
      seat.wake();
      leave(seat);
    }
  }

  /** The member at that place, of so many, takes no more steps. */
  public void onDeparted(int place, int places, Fault why) {
    departures = departures != null ? departures : new Fault[places];
    departures[place] = why;
    interrupt(Notice.Revoke.EVERYTHING);
  }

  /** For a member that is {@linkplain Board#OUT_OF_STEP out of step}. */
  public Fault mismatchWith(int place) {
    Fault named = firstMismatch(place);
    return named != null
        ? named
        : Fault.of(
            Fault.Kind.MISMATCH,
            "rank %d and rank %d have made different collective calls"
                .formatted(context.group.rank(), team[place]));
  }

  /** Finds calls that differ although no rank has read another's data, as when two are roots. */
  public @Nullable Fault findMismatch() {
    long latest = context.calls.before(1);
    if (status != Status.OPEN || (latest == compared && holder == null)) {
      return null;
    }
    compared = latest;
    Fault fault = null;
    for (int place = 0; place < team.length && fault == null; place++) {
      fault = place == board().place ? null : firstMismatch(place);
    }
    return fault;
  }

  /** The next call of this rank's, if that member has made it already. */
  public @Nullable Signature callAheadOf(int member) {
    int place = Arrays.binarySearch(team, member);
    return status == Status.OPEN && place >= 0
        ? board().signatureOf(place, context.calls.before(0))
        : null;
  }

  boolean hasDepartures() {
    return departures != null;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isHeldBy(Seat seat) {
    return holder == seat;
  }

  /** The departure of a member that has not done its part in this seat's call, if there is one. */
  @Nullable Fault obstacle(Seat seat) {
    for (int place = 0; departures != null && place < departures.length; place++) {
      if (departures[place] != null
          && (status == Status.OPEN
              ? board().doneBy(place) < seat.lastStep
              : !board().hasJoined(place))) {
        seat.member = team[place];
        return context.interrupter.explain(departures[place], seat);
      }
    }
    return null;
  }

  /** Starts the waits that no sweep has seen. */
  void see(Waits waits) {
    if (holder != null && holder.isBlocked && holder.wait == null) {
      waits.add(holder, Waits.Place.POSTED, holder.member, 0);
    }
    for (Seat seat = queue.firstOfNewest(it -> it.wait == null);
        seat != null;
        seat = queue.after(seat)) {
      seat.member = awaitedMember();
      waits.add(seat, Waits.Place.POSTED, seat.member, 0);
    }
  }

  /**
   * The member that holds up the calls, as far as this rank can tell. For a call that has a seat.
   */
  public int awaitedMember() {
    if (holder != null && holder.isBlocked) {
      return holder.member;
    }
    int other = 0;
    for (int place = team.length - 1; place >= 0; place--) {
      if (team[place] != context.group.rank()) {
        other = team[place];
        if (board != null && !board.hasJoined(place)) {
          break;
        }
      }
    }
    return other;
  }

  /** Counts a call towards the board, and returns whether it is to have a seat. */
  private boolean earns(Routine.OnBoard call) {
    if (status == Status.REFUSED || (callsToEarn > 0 && --callsToEarn > 0 && !call.isUrgent())) {
      return false;
    }
    if (team.length == 0) {
      callsToEarn = 0;
      team = call.team();
      context.interrupter.askForBoard(context, team);
    }
    return true;
  }

  /** Gives a free board to the next call, and skips the steps of those that have failed. */
  @SuppressWarnings("NullAway") // A call with a seat has a routine for the board.
  private void advance() {
    if (holder == null && status == Status.OPEN) {
      Seat next = queue.first();
      board.finish(next == null ? steps : next.step - 1);
      if (next != null) {
        queue.remove(next);
        holder = next;
        next.run.routine = next.run.routine.onBoard().routine();
        onReady();
      }
    }
  }

  private @Nullable Fault firstMismatch(int place) {
    Fault fault = null;
    for (long back = CallLog.CALLS; back > 0 && fault == null; back--) {
      long call = context.calls.before(back);
      Signature mine = context.calls.signatureOf(call);
      Signature theirs = board().signatureOf(place, call);
      if (mine != null && theirs != null) {
        fault = CallText.mismatch(context.group.rank(), mine, team[place], theirs);
      }
    }
    return fault;
  }
}
