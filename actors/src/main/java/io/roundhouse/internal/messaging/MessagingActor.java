package io.roundhouse.internal.messaging;

import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Move;
import io.roundhouse.internal.operation.Probe;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Stored;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Wanted;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.peer.Sequencer;
import io.roundhouse.internal.rail.Arrivals;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.NoticeFrame;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every message of a rank passes through here. It owns the queues, the order and the credit. */
public final class MessagingActor extends LoopActor<MessagingActor.Command> {
  /**
   * What is not on the path of a message. Transfers, rounds and arrivals have addresses of their
   * own.
   */
  public sealed interface Command {}

  /** Fails a receive or probe, unless it has been matched. */
  public record Withdraw(Wanted<?> wanted, Fault fault) implements Command {}

  /** The call that makes this communicator is about to start. */
  public record Expect(Context context) implements Command {}

  /** A communicator is closed, or was not made. What is pending on it goes on. */
  public record Close(Context context) implements Command {}

  /** A collective has failed on this rank, or the program ends the communicator. */
  public record Revoke(Context context, long collective, Fault fault) implements Command {}

  /**
   * Looks at what waits.
   *
   * @param overdueAfter null unless overdue transfers are to be counted as reported
   * @param alsoReported whether those that have been reported count again
   */
  public record Sweep(
      long now, @Nullable Duration overdueAfter, boolean alsoReported, Consumer<Findings> reply)
      implements Command {}

  /** Fails what has waited since then, or longer. */
  public record Expire(long sinceNanos, Duration limit) implements Command {}

  /** The time limit of a transfer or a run has passed. */
  record TimeOut(Promise<?> operation, TimeLimit limit) implements Command {}

  /** Has the pending sends go on from copies of their data, and replies whether there was room. */
  public record CopySends(Consumer<Boolean> reply) implements Command {}

  record Resume(Runnable slice) implements Command {}

  private final Traffic traffic;
  private final Peers peers;
  private final Sender sender;
  private final Receiver receiver;
  private final Departures departures;
  private final Sweeper sweeper;
  private final Notices notices;
  private int turnsTaken;

  public MessagingActor(Traffic traffic, Consumer<Throwable> faults) {
    super(faults);
    this.traffic = traffic;
    peers = traffic.peers;
    sender = traffic.sender;
    receiver = traffic.receiver;
    departures = traffic.departures;
    sweeper = new Sweeper(traffic);
    notices = new Notices(traffic, sweeper);
    listen(traffic.at.transfers(), this::onTransfer);
    listen(traffic.at.rounds(), this::onRound);
    listen(traffic.at.arrivals(), this::onArrivals);
  }

  @Override
  public void onMessage(Command command) {
    // Every job gets these, and a switch over types takes milliseconds to link.
    if (command instanceof Expect(Context context)) {
      traffic.expect(context);
    } else if (command instanceof Sweep sweep) {
      sweep.reply.accept(sweeper.sweep(sweep));
    } else if (command instanceof Close(Context context)) {
      receiver.close(context);
    } else if (command instanceof Withdraw(Wanted<?> wanted, Fault fault)) {
      receiver.withdraw(wanted, fault);
    } else if (command instanceof Revoke(Context context, long collective, Fault fault)) {
      traffic.revocations.announce(context, collective, fault);
    } else if (command instanceof Expire(long sinceNanos, Duration limit)) {
      new Deadlines(traffic).expire(sinceNanos, limit);
    } else if (command instanceof TimeOut(Promise<?> operation, TimeLimit limit)) {
      new Deadlines(traffic).expire(operation, limit);
    } else if (command instanceof CopySends(Consumer<Boolean> reply)) {
      reply.accept(copySends());
    } else {
      ((Resume) command).slice.run();
    }
    departures.continueIfClosing();
  }

  private void onTransfer(Transfer<?> transfer) {
    if (transfer instanceof Receive<?> receive) {
      receiver.receive(receive, true);
    } else if (transfer instanceof Send send) {
      sender.send(send);
    } else if (transfer instanceof Probe<?> probe) {
      receiver.probe(probe);
      if (probe.glances && !probe.hasEnded()) {
        traffic.wiring.deferred().execute(() -> probe.withdraw(Fault.CANCELLED));
      }
    }
  }

  /** Starts the transfers of a collective's round. Its actor hears when they have all ended. */
  private void onRound(Run<?> run) {
    Context context = run.context;
    Routine.Moves round = run.round();
    Move[] sends = round.sends();
    Move[] receives = round.receives();
    run.pending = receives.length + 1;
    Stored early = context.collective.messages().find(Entry.ANY, run.tag);
    if (early != null && !Envelope.isSigned(early.frame, 0, run.routine.signature())) {
      traffic.revocations.compare(context, run.tag, early.member, early.envelope().signature());
    }
    for (Move move : sends) {
      Span data = run.region(move.source());
      // The parts of a joined span may differ in type.
      if (data instanceof Joined
          || !sender.trySend(
              context, move.peer(), run.tag, data, move.sourceOffset(), move.bytes(), false, run)) {
        Send send =
            new Send(
                context,
                move.peer(),
                run.tag,
                data.slice(move.sourceOffset(), move.bytes()),
                false,
                false);
        send.run = run;
        run.pending++;
        sender.send(send);
      }
    }
    for (int i = 0; i < receives.length; i++) {
      Receive<?> receive = run.runner.receive(i, context);
      receive.bind(run, receives[i]);
      receive.turn = round.inTurns() ? turnsTaken++ & Integer.MAX_VALUE : Receive.NO_TURN;
      // In a round that also sends, the ranks keep step, and the envelope is on its way already.
      receiver.receive(receive, sends.length == 0 && !round.inTurns());
    }
    run.onTransferEnded();
  }

  /**
   * Reads frames in their peers' order. One that no receive awaits stays in its ring for a moment
   * if others have gone before it, since their receivers may be about to ask for it.
   */
  private void onArrivals(Arrivals arrivals) {
    for (boolean mayWait = false;
        arrivals.read != arrivals.count;
        arrivals.read++, mayWait = arrivals.mayWait) {
      Arrivals.Frame arrived = arrivals.frames[arrivals.read];
      Peer from = peers.get(arrived.inbox.peer);
      Route route = from.routes.on(arrivals.rail);
      FrameMemory ring = arrived.inbox.ring;
      int frame = arrived.offset;
      byte kind = arrived.length == 0 ? 0 : ring.getByte(frame);
      route.onHeard();
      if (!Frames.isNumbered(kind)) {
        notices.onLinkFrame(from, route, arrivals.rail, arrived);
      } else if (Frames.sequence(ring, frame) != from.arrivals.expected()) {
        from.arrivals.keep(arrivals.rail, ring, frame, arrived.length);
      } else {
        if (kind == Frames.NOTICE) {
          notices.onNotice(from, NoticeFrame.read(ring, frame, arrived.length));
        } else if (!receiver.onEnvelope(from, route, ring, frame, arrived.length, mayWait)) {
          break;
        }
        for (Sequencer.Early next; (next = from.arrivals.advance()) != null; ) {
          FrameMemory copy = next.frame();
          if (copy.getByte(0) == Frames.NOTICE) {
            notices.onNotice(from, NoticeFrame.read(copy, 0, copy.size()));
          } else {
            receiver.onEnvelope(from, from.routes.on(next.rail()), copy, 0, copy.size(), false);
          }
        }
      }
      if (arrived.release != Arrivals.NO_RELEASE) {
        route.rail.tell(new RailActor.Release(arrived.inbox.link, arrived.release));
      }
    }
    departures.continueIfClosing();
  }

  private boolean copySends() {
    try {
      for (Peer peer : peers.known()) {
        peer.queuedSends().forEach(Send::copyData);
        traffic.bulk.with(peer).sends().copyData();
      }
      return true;
    } catch (OutOfMemoryError e) {
      return false;
    }
  }
}
