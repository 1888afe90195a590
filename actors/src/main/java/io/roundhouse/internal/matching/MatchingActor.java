package io.roundhouse.internal.matching;

import akka.actor.typed.Behavior;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.Salvage;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Handshake;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every message of a rank passes through here: matching, rendezvous and the choice of rail. */
public final class MatchingActor extends LoopActor<MatchingActor.Command> {
  /** The matching actor's protocol. */
  public sealed interface Command {}

  /** What is not on the path of a small message. */
  public sealed interface Occasional extends Command {}

  /** Starts a send. */
  public record Send(Outbound send) implements Command {}

  /** Posts a receive. */
  public record Receive(Inbound receive) implements Command {}

  /** Starts the transfers of one round of a collective. */
  public sealed interface Exchange extends Command permits Transfers {}

  /**
   * A frame in a link's ring.
   *
   * @param release the position to release once it is read, or {@link #NO_RELEASE}
   */
  public record Frame(Channel channel, MemorySegment ring, long offset, int length, long release)
      implements Command {
    public static final long NO_RELEASE = -1;
  }

  /** A block in a link's remote memory. */
  public record Block(
      Link link, int rail, MemorySegment memory, long offset, int length, long position)
      implements Command {}

  /** The loop has run out of work while blocks lie unread. */
  public record Idle() implements Occasional {}

  /** A rail has given a started chunk to its receive. */
  public record Adopted(Pull pull) implements Occasional {}

  /** A communicator has been made. */
  public record Open(Group group) implements Occasional {}

  /** A communicator has been closed. What is pending on it goes on. */
  public record Forget(Group group) implements Occasional {}

  /** Starts this rank's part in an agreement. */
  public record Agree(Agreements.Motion motion) implements Occasional {}

  /** Makes the following sweeps report all that waits, however briefly. */
  public record ReportAll() implements Occasional {}

  /** Asks for the stall report of the longest wait, which is empty if nothing waits. */
  public record Explain(Consumer<String> reader) implements Occasional {}

  /** Looks at what waits. */
  public record Sweep() implements Occasional {}

  /** Posts a probe. */
  public record Look(Probe probe) implements Occasional {}

  /** Fails a receive or probe, unless it has been matched. */
  public record Cancel(Wanted wanted) implements Occasional {}

  /** A collective has failed on this rank, or the program ends the communicator. */
  public record Revoke(Group group, long collective, Fault fault) implements Occasional {}

  /** A copy actor is done with a fill, of which it copied this many bytes. */
  public record Filled(RailActor.Fill fill, int bytes, @Nullable Fault fault)
      implements Occasional {}

  /** A copy actor is done with an arrived chunk. */
  public record Drained(Pull pull, @Nullable Fault fault) implements Occasional {
    public static final Fault REFUSED = Fault.of(Fault.Kind.OTHER, "the matching send has failed");
  }

  /** A link closed before the chunk came; if it was granted, the peer may have staged it. */
  public record Unpulled(Pull pull, boolean granted) implements Occasional {}

  /** A link closed before the frame went. */
  public record Unsent(Channel channel, OutgoingFrame frame) implements Occasional {}

  /** Frames have begun to wait for room in the peer's ring. */
  public record RingFull(Channel channel) implements Occasional {}

  /** A link can carry frames. */
  public record LinkUp(Channel channel) implements Occasional {}

  /** A link has closed, and all that it held has been handed back. */
  public record LinkDown(int peer, int rail, long epoch, String cause, Salvage salvage)
      implements Occasional {}

  /** A rail is done with a peer for good. */
  public record Disconnected(int peer) implements Occasional {}

  /** Takes a step of a link's set-up to the peer. */
  public record Relay(int peer, Handshake handshake) implements Occasional {}

  /** Checks the health of network routes. */
  public record Tick() implements Occasional {}

  /** The control connection to a peer has ended. */
  public record PeerLost(int peer, String cause) implements Occasional {}

  /** Finishes the pending sends and takes leave of the peers. */
  public record Close(Runnable whenDone) implements Occasional {}

  /** Fails everything, now and from now on. */
  public record Abort(Fault fault) implements Occasional {}

  private final Matcher matcher;
  private long turnsTaken;

  public static Behavior<Command> create(Matcher matcher, Consumer<Throwable> faults) {
    return new MatchingActor(matcher, faults);
  }

  private MatchingActor(Matcher matcher, Consumer<Throwable> faults) {
    super(faults);
    this.matcher = matcher;
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case Frame frame -> matcher.arrivals.onFrame(frame);
      case Send(Outbound send) -> matcher.sender.send(send);
      case Receive(Inbound receive) -> {
        matcher.receiver.receive(receive);
        matcher.receiver.advertise(receive);
      }
      case Block block -> matcher.arrivals.onBlock(block);
      case Transfers round -> onExchange(round);
      case Occasional occasional -> onOccasional(occasional);
    }
    if (matcher.departures.isClosing()) {
      matcher.departures.continueClosing();
    }
  }

  @Override
  protected void onFault(Command command, Throwable cause) {
    Fault fault = Fault.causedBy("rank " + matcher.rank + " had an internal fault", cause);
    matcher.departures.abort(fault);
    // The command's transfers may be in no queue yet. Those that are have ended with the abort.
    switch (command) {
      case Send(Outbound send) -> send.expire(fault);
      case Receive(Inbound receive) -> receive.fail(fault);
      case Look(Probe probe) -> probe.fail(fault);
      case Transfers round -> {
        round.sends.forEach(send -> send.expire(fault));
        round.receives.forEach(receive -> receive.fail(fault));
      }
      default -> {}
    }
  }

  private void onOccasional(Occasional command) {
    switch (command) {
      case Filled(RailActor.Fill fill, int bytes, Fault fault) ->
          matcher.sender.onFilled(peerOf(fill.channel()), fill, bytes, fault);
      case Drained(Pull pull, Fault fault) ->
          matcher.puller.onDrained(peerOf(pull.channel()), pull, fault);
      case Unpulled(Pull pull, boolean granted) ->
          matcher.failover.onUnpulled(peerOf(pull.channel()), pull, granted);
      case Unsent(Channel channel, OutgoingFrame frame) ->
          matcher.failover.onUnsent(peerOf(channel), channel, frame);
      case Adopted(Pull pull) ->
          peerOf(pull.channel()).tell(new Notice.Adopted(pull.receive().message()));
      case Idle() -> matcher.blocks.stopHolding();
      case Open(Group group) -> matcher.groups.add(group);
      case Forget(Group group) -> matcher.groups.remove(group);
      case Sweep() -> matcher.sweep();
      case ReportAll() -> matcher.stalls.reportAll();
      case Explain(Consumer<String> reader) -> matcher.stalls.explain(reader);
      case Agree(Agreements.Motion motion) -> matcher.agreements.start(motion);
      case Look(Probe probe) -> matcher.receiver.probe(probe);
      case Cancel(Wanted wanted) -> matcher.receiver.cancel(wanted);
      case Revoke(Group group, long collective, Fault fault) ->
          matcher.revocations.announce(group, collective, fault);
      case LinkUp(Channel channel) -> matcher.failover.onLinkUp(peerOf(channel), channel);
      case RingFull(Channel channel) ->
          peerOf(channel).route(channel.rail()).count(Kind.CREDIT_STALLS, 1);
      case LinkDown link -> matcher.failover.onLinkDown(matcher.peers.get(link.peer()), link);
      case Disconnected(int peer) -> matcher.departures.onDisconnected(matcher.peers.get(peer));
      case Relay(int peer, Handshake handshake) ->
          matcher.failover.relay(matcher.peers.get(peer), handshake);
      case Tick() -> {
        matcher.blocks.stopHolding();
        matcher.health.tick();
      }
      case PeerLost(int peer, String cause) ->
          matcher.departures.onEnded(
              matcher.peers.get(peer), Fault.rankFailed(peer, "has ended: " + cause));
      case Close(Runnable whenDone) -> matcher.departures.close(whenDone);
      case Abort(Fault fault) -> matcher.departures.abort(fault);
    }
  }

  private void onExchange(Transfers round) {
    matcher.blocks.settle();
    matcher.mismatches.onRound(round.group(), round.sequence, round.call());
    for (int i = 0; i < round.sends.size(); i++) {
      matcher.sender.send(round.sends.get(i));
    }
    for (int i = 0; i < round.receives.size(); i++) {
      Inbound receive = round.receives.get(i);
      receive.turn = turnsTaken++;
      matcher.receiver.receive(receive);
      // In a round that also sends, the ranks keep step, and the envelope is on its way already.
      if (round.sends.isEmpty() && !round.inTurns) {
        matcher.receiver.advertise(receive);
      }
    }
  }

  private Peer peerOf(Channel channel) {
    return matcher.peers.get(channel.peer());
  }
}
