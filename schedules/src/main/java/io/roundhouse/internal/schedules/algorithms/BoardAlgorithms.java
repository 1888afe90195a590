package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The algorithms for ranks that share a board, and where they pay. A <em>team</em> is the ranks of
 * one board. Several teams run a two-level algorithm, with the board as its lower level.
 */
public final class BoardAlgorithms {
  /** Its name in the settings. */
  public static final String NAME = "board";

  /** Every rank reads every flag, which costs too much among more. */
  public static final int MOST_IN_TEAM = 16;

  private static final int STREAMED_BYTES = 64 << 10;
  private static final int MOST_STREAMED_PIECES = 256;

  /** Keeps a schedule small: larger data goes by messages. */
  private static final long MOST_BYTES = 256L << 20;

  /** Above this, several teams do better to share the work than to leave it to their leaders. */
  private static final long MOST_BYTES_FOR_TEAMS = 64 << 10;

  /** Their two levels save messages on a network, but within a host only burden the leaders. */
  private static final Set<Operation> ONLY_FOR_NETWORKS =
      Set.of(Operation.REDUCE, Operation.GATHER, Operation.SCATTER, Operation.ALLTOALL);

  /**
   * One rank's two schedules for a call. Each team may choose for itself.
   *
   * @param byMessages for a team that has no board
   * @param isForced whether the settings ask for the board
   */
  public record Schedules(Schedule onBoard, Schedule byMessages, boolean isForced) {}

  private BoardAlgorithms() {}

  public static boolean covers(Operation operation) {
    return builderOf(operation) != null;
  }

  /** Whether it can run a call. All ranks get the same answer. */
  public static boolean supports(Shape shape, Placement placement) {
    if (!covers(shape.operation())
        || bytesOf(shape, placement.size()) > MOST_BYTES
        || shape.unitBytes() > Round.SLOT_BYTES / MOST_IN_TEAM) {
      return false;
    }
    if (isOneTeam(placement)) {
      return placement.size() > 1;
    }
    Hosts teams = Hosts.of(inTeams(placement));
    return twoLevel(shape).filter(it -> it.supports(shape, placement.size())).isPresent()
        && teams.haveTwoLevels()
        && (shape.commutative() || teams.areConsecutive());
  }

  /** Whether it is the default for a call that it supports, in place of that algorithm. */
  public static boolean pays(Shape shape, Placement placement, Algorithm byMessages) {
    return isOneTeam(placement)
        || (byMessages.isTwoLevel() && placement.crossesTcp())
        || (bytesOf(shape, placement.size()) <= MOST_BYTES_FOR_TEAMS
            && (byMessages.isTwoLevel()
                || (!placement.spansHosts() && !ONLY_FOR_NETWORKS.contains(shape.operation()))));
  }

  /** For a call that it supports. One team without a board runs {@code byMessages}. */
  public static Schedules plan(
      Shape shape,
      int rank,
      Placement placement,
      Tuning tuning,
      Algorithm byMessages,
      boolean isForced) {
    Placement teams = inTeams(placement);
    List<Integer> team = Hosts.of(teams).groupOf(rank);
    Algorithm onBoard = isOneTeam(placement) ? algorithmOf(shape) : twoLevel(shape).orElseThrow();
    Draft draft = new Draft(tuning).withBoard(team.size() > 1 ? team : List.of());
    return new Schedules(
        onBoard.plan(draft, shape, rank, teams),
        (isOneTeam(placement) ? byMessages : onBoard).plan(shape, rank, teams, tuning),
        isForced);
  }

  /** The algorithm for a phase within a team, which runs on its board if it has one. */
  static Algorithm orElse(Draft draft, Shape phase, Algorithm byMessages) {
    return draft.hasBoard() ? algorithmOf(phase) : byMessages;
  }

  /** Cuts data into equal pieces, so many of which fit a slot. Empty data has one. */
  static List<Stretch> pieces(long count, Shape shape, int inSlot) {
    long longest = Round.SLOT_BYTES / inSlot / shape.unitBytes();
    return new Stretch(0, count).split((int) Math.max(1, Math.ceilDiv(count, longest)));
  }

  /** Shorter pieces, for data that only some pin: its takers can then begin sooner. */
  static List<Stretch> streamed(long count, Shape shape, int inSlot) {
    int parts = Round.SLOT_BYTES / STREAMED_BYTES;
    boolean staysShort =
        count * shape.unitBytes() <= (long) MOST_STREAMED_PIECES * STREAMED_BYTES
            && shape.unitBytes() <= STREAMED_BYTES;
    return pieces(count, shape, staysShort ? Math.max(parts, inSlot) : inSlot);
  }

  /**
   * Where a rank's share lies in a slot that holds a piece for every rank but the one that pins.
   */
  static long shareAt(int taker, int pinner, Stretch piece) {
    return (taker < pinner ? taker : taker - 1) * piece.count();
  }

  /** In the order in which a rank reads them, so that not all begin with the same. */
  static List<Integer> others(int rank, int size) {
    List<Integer> others = new ArrayList<>();
    for (int distance = 1; distance < size; distance++) {
      others.add((rank + distance) % size);
    }
    return others;
  }

  private static boolean isOneTeam(Placement placement) {
    return placement.size() <= MOST_IN_TEAM
        && !placement.spansHosts()
        && sharers(placement).size() == 1;
  }

  /**
   * The ranks whose rails to each other are all of one kind: a host's processes, or a JVM's
   * threads.
   */
  private static List<List<Integer>> sharers(Placement placement) {
    List<List<Integer>> groups = new ArrayList<>();
    for (List<Integer> host : Hosts.of(placement).groups()) {
      Map<Integer, List<Integer>> jvms = new LinkedHashMap<>();
      for (int rank : host) {
        jvms.computeIfAbsent(placement.jvmOfRank().get(rank), _ -> new ArrayList<>()).add(rank);
      }
      groups.addAll(jvms.size() == host.size() ? List.of(host) : jvms.values());
    }
    return groups;
  }

  /** Cuts each group of sharers into equal runs, and makes each of those look like a host. */
  private static Placement inTeams(Placement placement) {
    int[] teamOfRank = new int[placement.size()];
    int teams = 0;
    for (List<Integer> host : sharers(placement)) {
      int parts = Math.ceilDiv(host.size(), MOST_IN_TEAM);
      for (int index = 0; index < host.size(); index++) {
        teamOfRank[host.get(index)] = teams + (int) ((long) index * parts / host.size());
      }
      teams += parts;
    }
    return Placement.of(teamOfRank).withRemoteMemory(placement.remoteMemory());
  }

  /** The length of the call's longest buffer. */
  private static long bytesOf(Shape shape, int size) {
    return switch (shape.operation()) {
      case GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> shape.bytes() * size;
      default -> shape.bytes();
    };
  }

  private static Optional<Algorithm> twoLevel(Shape shape) {
    return Repertoire.of(shape.operation()).algorithms().stream()
        .filter(Algorithm::isTwoLevel)
        .findAny();
  }

  private static Algorithm algorithmOf(Shape shape) {
    return Algorithm.of(NAME, Objects.requireNonNull(builderOf(shape.operation())));
  }

  /** In the other operations, no rank knows how many rounds the others need. */
  private static Algorithm.@Nullable Builder builderOf(Operation operation) {
    return switch (operation) {
      case BARRIER -> BoardCopies::barrier;
      case BROADCAST -> BoardCopies::broadcast;
      case GATHER -> BoardCopies::gather;
      case SCATTER -> BoardCopies::scatter;
      case ALLGATHER, ALLGATHERV -> BoardCopies::allgather;
      case ALLTOALL -> BoardCopies::alltoall;
      case REDUCE -> BoardReductions::reduce;
      case ALLREDUCE -> BoardReductions::allreduce;
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> BoardReductions::reduceScatter;
      case SCAN, EXCLUSIVE_SCAN -> BoardReductions::scan;
      default -> null;
    };
  }
}
