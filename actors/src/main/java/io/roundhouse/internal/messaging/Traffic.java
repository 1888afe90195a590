package io.roundhouse.internal.messaging;

import io.roundhouse.internal.board.BoardWatch;
import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.operation.Wanted;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.agrona.concurrent.NanoClock;

/**
 * The state of a rank's messages. The messaging, link and bulk actors each run their own parts of
 * it, and as they share a loop, one part may call another.
 */
public final class Traffic implements Context.Interrupter {
  /**
   * What lies outside it.
   *
   * @param control sends a step of a link's set-up over the control plane
   * @param failRank ends this rank's part in the job
   * @param onAborted ends this process, as another rank has ended the job
   * @param deferred see {@link EventLoop#defer}
   */
  public record Wiring(
      Settings settings,
      Topology topology,
      List<RailContext> rails,
      Requests requests,
      BiConsumer<Integer, LinkSetup> control,
      Consumer<Fault> failRank,
      Consumer<Notice.Aborted> onAborted,
      Executor deferred,
      NanoClock clock) {}

  /** It is there from the start, since a peer may be quicker to use it. */
  public final Context world;

  public final Sender sender;

  /** For the progress actor on their loop. */
  public final BoardWatch boardWatch = new BoardWatch();

  /** Its owner closes it before it fails the requests that the actors have left. */
  public final Shelf shelf = new Shelf();

  final Messaging at;
  final Wiring wiring;
  final int rank;
  final Waits waits = new Waits();
  final Contexts contexts = new Contexts();
  final Peers peers;
  final Bulk bulk;
  final Receiver receiver;
  final Revocations revocations;
  final Departures departures;
  final Boards boards;

  public Traffic(Messaging at, Wiring wiring) {
    this.at = at;
    this.wiring = wiring;
    rank = wiring.topology.rank();
    peers = new Peers(wiring.settings, wiring.topology, wiring.rails, wiring.clock);
    bulk = new Bulk(wiring.settings, waits, shelf, this::resumeLater, wiring.clock);
    receiver = new Receiver(this);
    sender = new Sender(this);
    revocations = new Revocations(this);
    departures = new Departures(this);
    boards = new Boards(this);

    world = newContext(Group.world(rank, wiring.topology.pairs().size()));
    expect(world);
  }

  /** For any thread. The messaging actor has yet to be told to {@link MessagingActor.Expect} it. */
  public Context newContext(Group callers) {
    return new Context(callers, wiring.requests, this, wiring.topology.firstSequence());
  }

  @Override
  public void withdraw(Wanted<?> wanted, Fault fault) {
    at.commands().tell(new MessagingActor.Withdraw(wanted, fault));
  }

  @Override
  public void expire(Promise<?> operation, TimeLimit limit) {
    at.commands().tell(new MessagingActor.TimeOut(operation, limit));
  }

  @Override
  public void askForBoard(Context context, int[] team) {
    at.commands().tell(new MessagingActor.Resume(() -> boards.ask(context, team)));
  }

  @Override
  public Fault explain(Fault departure, Transfer<?> waiting) {
    return Hints.explain(departure, waiting);
  }

  /** Has the messaging actor run the next slice of some long work, after the next poll. */
  void resumeLater(Runnable slice) {
    wiring.deferred.execute(() -> at.commands().tell(new MessagingActor.Resume(slice)));
  }

  void expect(Context context) {
    contexts.add(context);
    boards.onExpected(context);
  }

  /** Lets the waits be asked about. */
  void seeWaits(long now) {
    waits.see(contexts.all(), now);
  }
}
