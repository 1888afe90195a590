package io.roundhouse.internal.operation;

import io.roundhouse.internal.match.MatchQueue;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the actors know of one communicator. It exists from the start of the call that makes the
 * communicator, before which no peer can use it, and is dropped whole once it is closed and idle.
 * Other threads read only its group.
 */
public final class Context {
  private static final int REMEMBERED_FAILURES = 256;

  /** One class of traffic. Collectives have their own, out of the wildcards' reach. */
  public record Queues(MatchQueue<Receive<?>> receives, MatchQueue<Stored> messages) {}

  /** The way to the messaging actor. Any thread may have it end an operation early. */
  public interface Interrupter {
    void withdraw(Wanted<?> wanted, Fault fault);

    /** For a transfer or a run. */
    void expire(Promise<?> operation, TimeLimit limit);

    /** For the loop. */
    void askForBoard(Context context, int[] team);

    /** For the loop. Adds what the rank did before it left, in place of what is waited for. */
    Fault explain(Fault departure, Transfer<?> waiting);
  }

  public final long id;
  public final Requests home;
  public final Interrupter interrupter;
  public final Queues pointToPoint = new Queues(new MatchQueue<>(true), new MatchQueue<>(false));
  public final Queues collective = new Queues(new MatchQueue<>(false), new MatchQueue<>(false));
  public final MatchQueue<Probe<?>> probes = new MatchQueue<>(true);
  public final Calls calls;
  public final Seats seats;

  /** The program's transfers that wait in none of its queues. */
  public final Set<Waits.Wait> away = new LinkedHashSet<>();

  /** Until the communicator is made, these are the members of its parent. */
  public Group group;

  /** Whether anything is closed or revoked, which is all that the common path tests. */
  public boolean unusual;

  private boolean made;
  private boolean closed;
  private @Nullable Fault revocation;
  private @Nullable Fault rankClosed;
  private final Map<Long, Fault> revokedCalls = new HashMap<>();

  /** The revoked calls that are over here. They are kept a while, to drop their late messages. */
  private final SequencedSet<Long> pastFailures = new LinkedHashSet<>();

  public Context(Group callers, Requests home, Interrupter interrupter, long firstCall) {
    calls = new Calls(firstCall);
    this.interrupter = interrupter;
    id = callers.context();
    group = callers;
    this.home = home;
    seats = new Seats(this);
  }

  public void onMade(Group members) {
    group = members;
    made = true;
  }

  public boolean isMade() {
    return made;
  }

  public Queues queues(boolean ofCollectives) {
    return ofCollectives ? collective : pointToPoint;
  }

  public List<MatchQueue<? extends Wanted<?>>> posted() {
    return List.of(pointToPoint.receives, collective.receives, probes);
  }

  /**
   * The transfers of one call that wait in no queue, or with {@link Notice.Revoke#EVERYTHING}, all.
   */
  public List<Waits.Wait> awayIn(long call) {
    boolean everything = call == Notice.Revoke.EVERYTHING;
    List<Waits.Wait> waits = new ArrayList<>(everything ? away : Set.of());
    (everything ? calls.pending.stream() : Stream.ofNullable(calls.pending.find(0, call)))
        .forEach(run -> waits.addAll(run.runner.away()));
    return waits;
  }

  public List<Stored> stored() {
    return Stream.concat(pointToPoint.messages.stream(), collective.messages.stream()).toList();
  }

  /** Why a transfer may not start, or a message not be stored. Null if it may. */
  public @Nullable Fault refusal(boolean ofCollective, long tag) {
    Fault fault = revocation(ofCollective, tag);
    return fault != null ? fault : rankClosed;
  }

  public @Nullable Fault revocation(boolean ofCollective, long tag) {
    return revocation == null && ofCollective ? revokedCalls.get(tag) : revocation;
  }

  /** Returns false if that is no news. */
  public boolean revoke(long call, Fault fault) {
    if (revocation(true, call) != null) {
      return false;
    }
    unusual = true;
    // The cause is the program's, and may hold anything.
    Fault kept = new Fault(fault.kind(), fault.rank(), fault.reason(), null);
    if (call == Notice.Revoke.EVERYTHING) {
      revocation = kept;
    } else {
      revokedCalls.put(call, kept);
      if (calls.isOver(call)) {
        onCallOver(call);
      }
    }
    return true;
  }

  public void onCallOver(long call) {
    if (revokedCalls.containsKey(call)
        && pastFailures.add(call)
        && pastFailures.size() > REMEMBERED_FAILURES) {
      revokedCalls.remove(pastFailures.removeFirst());
    }
  }

  public void onRankClosed(Fault fault) {
    unusual = true;
    rankClosed = fault;
  }

  /** What is pending goes on. */
  public void close() {
    unusual = true;
    closed = true;
  }

  public boolean isClosed() {
    return closed;
  }

  public boolean isIdle() {
    return calls.pending.isEmpty()
        && away.isEmpty()
        && pointToPoint.receives.isEmpty()
        && probes.isEmpty();
  }
}
