package io.roundhouse.internal.messaging;

import io.roundhouse.internal.board.Board;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.transport.Panel;
import io.roundhouse.internal.transport.Panels;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes and frees communicators' boards. The first member that needs one offers its panel to the
 * team, and the others answer at once, whatever their programs are doing. One refusal sends the
 * whole team back to messages.
 */
final class Boards {
  /** A board from this rank's offer until nobody reads this rank's panel. */
  private static final class Shared {
    final Context context;
    final List<Integer> team;
    final Panels panels;
    final Panel own;
    final Board board;
    final List<Panel> views = new ArrayList<>();

    /** The places of those that have left, this rank's too. */
    final BitSet left = new BitSet();

    /** A member that this rank has merely given up may yet read the panel. */
    boolean isWithheld;

    Shared(Context context, List<Integer> team, Panels panels, Panel own, Board board) {
      this.panels = panels;
      this.context = context;
      this.team = team;
      this.own = own;
      this.board = board;
    }

    boolean isInUse() {
      return !left.get(board.place);
    }

    void stopUsing() {
      board.close();
      context.seats.onRefused();
      views.forEach(view -> view.release().run());
      views.clear();
    }
  }

  private final Traffic traffic;
  private final Map<Long, Shared> byContext = new HashMap<>();
  private int unclaimed;

  Boards(Traffic traffic) {
    this.traffic = traffic;
    unclaimed = traffic.wiring.settings().limits().boards();
  }

  /**
   * Which communicators may have a board follows from the order in which the program makes and
   * closes them. So it is the same in every run, as are the bits of their results.
   */
  void onExpected(Context context) {
    context.seats.isEntitled = unclaimed > 0;
    unclaimed -= context.seats.isEntitled ? 1 : 0;
  }

  /** Its pending calls may still use the board. */
  void onClosing(Context context) {
    unclaimed += context.seats.isEntitled && !context.isClosed() ? 1 : 0;
  }

  /** A call of this rank's needs the board, which it shares with these members. */
  void ask(Context context, int[] members) {
    List<Integer> team = new ArrayList<>();
    for (int member : members) {
      team.add(context.group.worldRank(member));
    }
    answer(context, team, context.seats.isEntitled && traffic.contexts.find(context.id) != null);
  }

  void onOffer(Peer from, Notice.PanelOffer offer) {
    boolean isRefusal = offer.address() == Notice.PanelOffer.REFUSED;
    Context context = traffic.contexts.find(offer.context());
    if (context != null) {
      answer(context, offer.team(), context.seats.isEntitled && !isRefusal);
    }
    Shared shared = byContext.get(offer.context());
    if (shared == null) {
      if (context == null && !isRefusal) {
        from.tell(new Notice.PanelOffer(offer.context(), Notice.PanelOffer.REFUSED, offer.team()));
      }
    } else if (isRefusal) {
      // Then no member has opened the board.
      byContext.remove(offer.context());
      shared.stopUsing();
      shared.own.release().run();
    } else if (shared.isInUse()) {
      view(shared, from, offer.address());
    }
  }

  /** For a communicator that is closed and idle. */
  void leave(Context context) {
    Shared shared = byContext.get(context.id);
    if (shared != null && shared.isInUse()) {
      shared.stopUsing();
      tell(shared.team, new Notice.LeftBoard(context.id));
      shared.left.set(shared.board.place);
      freeIfUnread(shared);
    }
  }

  void onLeft(Peer from, long context) {
    Shared shared = byContext.get(context);
    if (shared != null) {
      String reason = "rank " + from.rank + " has closed the communicator";
      onLeft(shared, from.rank, new Fault(Fault.Kind.REVOKED, from.rank, reason, null), false);
    }
  }

  void onDeparted(Peer peer, Fault why) {
    for (Shared shared : List.copyOf(byContext.values())) {
      onDeparted(shared, peer.rank, why);
    }
  }

  void findMismatches() {
    for (Shared shared : List.copyOf(byContext.values())) {
      Fault fault = shared.context.seats.findMismatch();
      if (fault != null) {
        traffic.revocations.announce(shared.context, Notice.Revoke.EVERYTHING, fault);
      }
    }
  }

  private void answer(Context context, List<Integer> team, boolean isWilling) {
    if (context.seats.isAsked()) {
      return;
    }
    // One rail leads to all of a team.
    int other = team.get(team.getFirst() == traffic.rank ? 1 : 0);
    int rail = traffic.wiring.topology().pairs().get(other).getFirst().local();
    Panels panels = traffic.wiring.rails().get(rail).port().panels();
    Panel own = isWilling && panels != null ? open(panels) : null;
    if (own == null || panels == null) {
      tell(team, new Notice.PanelOffer(context.id, Notice.PanelOffer.REFUSED, team));
      context.seats.onRefused();
      return;
    }
    Board board =
        new Board(
            own.memory(),
            team.indexOf(traffic.rank),
            team.size(),
            traffic.boardWatch,
            place -> panels.wake(team.get(place)),
            context.seats::onReady);
    RailRules.Traits traits = traffic.wiring.topology().rules().rails().get(rail);
    board.lendFrom(traffic.shelf.id);
    tell(team, new Notice.PanelOffer(context.id, own.address(), team));
    Shared shared = new Shared(context, team, panels, own, board);
    byContext.put(context.id, shared);
    context.seats.onOffered(
        board, traits.counters(), traits.eager().assured(), traits.lends() ? traffic.shelf : null);
    for (int rank : team) {
      Fault departure = traffic.peers.get(rank).departure();
      if (departure != null) {
        onDeparted(shared, rank, departure);
      }
    }
  }

  private static @Nullable Panel open(Panels panels) {
    try {
      return panels.open(Board.PANEL_BYTES);
    } catch (TransportException | OutOfMemoryError noRoom) {
      return null;
    }
  }

  private void view(Shared shared, Peer from, long address) {
    int place = shared.team.indexOf(from.rank);
    try {
      Panel view = shared.panels.view(from.rank, address, Board.PANEL_BYTES);
      shared.views.add(view);
      shared.board.join(place, view.memory());
    } catch (TransportException e) {
      // A lost link is reported as the peer's departure.
      if (from.isConnected() && e.isLocal()) {
        shared.context.seats.onDeparted(place, shared.team.size(), Fault.internal(traffic.rank, e));
      }
      return;
    }
    if (shared.views.size() == shared.team.size() - 1) {
      shared.context.seats.onOpened();
    }
  }

  /** A rank that fails gives up all its peers, with its own fault as the cause. */
  private void onDeparted(Shared shared, int rank, Fault why) {
    onLeft(shared, rank, why, why.kind() != Fault.Kind.RANK_FAILED || why.rank() != rank);
  }

  private void onLeft(Shared shared, int rank, Fault why, boolean mayStillRead) {
    int place = shared.team.indexOf(rank);
    if (place >= 0 && !shared.left.get(place)) {
      shared.left.set(place);
      shared.isWithheld |= mayStillRead;
      shared.context.seats.onDeparted(place, shared.team.size(), why);
      freeIfUnread(shared);
    }
  }

  private void freeIfUnread(Shared shared) {
    if (shared.left.cardinality() == shared.team.size()) {
      byContext.remove(shared.context.id);
      if (!shared.isWithheld) {
        shared.own.release().run();
      }
    }
  }

  private void tell(List<Integer> team, Notice notice) {
    for (int rank : team) {
      if (rank != traffic.rank) {
        traffic.peers.get(rank).tell(notice);
      }
    }
  }
}
