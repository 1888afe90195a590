package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.ChunkSource;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.Salvage;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sending side: chooses eager, staged or zero copy within the credits, and answers grants. */
final class Sender {
  private final Peers peers;
  private final Refusals refusals;
  private final Receiver receiver;
  private final int eagerLimit;
  private final int portWindow;
  private final int mostStalled;

  Sender(Peers peers, Refusals refusals, Receiver receiver, Settings settings) {
    this.peers = peers;
    this.refusals = refusals;
    this.receiver = receiver;
    eagerLimit = settings.messages().eagerLimit();
    portWindow = settings.pipeline().portWindow();
    mostStalled = settings.limits().transfers();
  }

  void send(Outbound send) {
    Fault refusal = refusals.check(send.group.context(), send.call != null, send.tag);
    if (refusal != null) {
      send.end(refusal);
      return;
    }
    Peer peer = peers.get(send.group.worldRank(send.destination));
    Credits credits = peer.credits(send.call != null);
    if (peer.departure != null) {
      send.end(peer.departure);
    } else if (peer.isSelf) {
      Envelope envelope =
          send.seal(0, credits.hasEnvelope() && isEager(send, credits), false, null);
      credits.spend(envelope);
      receiver.onOwnSend(peer, send);
    } else if (credits.stalled.isEmpty() && credits.hasEnvelope()) {
      launch(peer, credits, send);
    } else {
      stall(peer, credits, send);
    }
  }

  private void stall(Peer peer, Credits credits, Outbound send) {
    if (credits.stalled.size() >= mostStalled) {
      send.end(
          Fault.of(
              Fault.Kind.OTHER,
              mostStalled + " sends wait for that rank already (roundhouse.limits.transfers)"));
      return;
    }
    if (credits.stalled.isEmpty()) {
      peer.routes.getFirst().count(Kind.CREDIT_STALLS, 1);
    }
    // Credit may arrive during a poll, when no link may be written.
    send.asBlock = false;
    credits.stalled.addLast(send);
  }

  void onCredit(Peer peer, Notice.Credit credit) {
    Credits credits = peer.credits(credit.collective());
    credits.onCredit(credit);
    while (!credits.stalled.isEmpty() && credits.hasEnvelope()) {
      launch(peer, credits, credits.stalled.removeFirst());
    }
  }

  void onGrant(Peer peer, Channel channel, Grant grant) {
    ChunkSource source = peer.losses.take(grant);
    Outbound send = peer.offered.get(grant.message());
    if (source == null && send != null && !isAbandoned(send)) {
      send.fills++;
      send.matched = true;
      source = send;
    }
    peer.chunksMoved = true;
    peer.active = true;
    peer.route(channel.rail()).rail.accept(new RailActor.Fill(channel, grant, source));
  }

  void onFilled(Peer peer, RailActor.Fill fill, int copied, @Nullable Fault fault) {
    Route route = peer.route(fill.channel().rail());
    route.count(Kind.BYTES_SENT, copied);
    route.count(Kind.CHUNKS_SENT, copied > 0 ? 1 : 0);
    ChunkSource source = fill.source();
    if (source instanceof Outbound send) {
      send.fills--;
      if (fill.grant().early()) {
        send.copiedEarly += copied;
      } else {
        send.copied += copied;
      }
      stop(peer, send, fault);
    } else if (source instanceof Salvage.Chunk chunk && copied == 0) {
      peer.losses.keep(chunk);
    }
  }

  void onMatched(Peer peer, long message) {
    Outbound send = peer.offered.get(message);
    if (send != null) {
      send.matched = true;
      send.sinceNanos = Waits.UNSEEN;
    }
  }

  void onAdopted(Peer peer, long message) {
    Outbound send = peer.offered.get(message);
    if (send != null) {
      send.adopted = true;
      send.matched = true;
      stop(peer, send, null);
    }
  }

  /** The answer's number tells an advertisement that is still on its way from a later one. */
  void onRetract(Peer peer, Topic topic) {
    peer.advertisements.take(
        topic.context(), topic.tag(), topic.collective(), peer.upcomingSequence());
    peer.tell(new Notice.Retracted(topic));
  }

  /** As with an eager message, a receive that fails does not fail the send. */
  void onDeclined(Peer peer, long message) {
    Outbound send = peer.offered.get(message);
    if (send != null) {
      send.declined = true;
      stop(peer, send, null);
    }
  }

  void onRejected(Peer peer, long message, Fault fault) {
    Outbound send = peer.offered.get(message);
    if (send != null) {
      send.declined = true;
      stop(peer, send, fault);
    }
  }

  /** Fails the sends to a peer, stalled or offered, for which {@code verdict} has a fault. */
  void fail(Peer peer, Function<Outbound, @Nullable Fault> verdict) {
    failStalled(peer, verdict);
    for (Outbound send : List.copyOf(peer.offered.values())) {
      stop(peer, send, verdict.apply(send));
    }
  }

  void failStalled(Peer peer, Function<Outbound, @Nullable Fault> verdict) {
    for (Credits credits : List.of(peer.credits(false), peer.credits(true))) {
      credits.stalled.removeIf(
          send -> {
            Fault fault = verdict.apply(send);
            if (fault != null) {
              send.end(fault);
            }
            return fault != null;
          });
    }
  }

  private boolean isEager(Outbound send, Credits credits) {
    // Eager messages wait for no turn, so all of an all-to-all's must fit the window together.
    long limit = send.inTurns ? Math.min(eagerLimit, portWindow / send.group.size()) : eagerLimit;
    return send.source.bytes() <= limit && credits.hasPayload(send.source.bytes());
  }

  private void launch(Peer peer, Credits credits, Outbound send) {
    long sequence = peer.nextSequence();
    Advertisements.Standing standing =
        peer.advertisements.take(send.group.context(), send.tag, send.call != null, sequence);
    if (isEager(send, credits)) {
      credits.spend(send.seal(sequence, true, false, null));
      peer.latestEager = send;
      peer.post(send);
    } else {
      offer(peer, send, sequence, standing);
      credits.spend(send.envelope());
    }
  }

  private static void offer(
      Peer peer, Outbound send, long sequence, Advertisements.@Nullable Standing standing) {
    Lease lease = lend(peer, send);
    boolean starts = standing != null && lease == null;
    Envelope envelope = send.seal(sequence, false, starts, lease);
    peer.offered.put(sequence, send);
    peer.post(send);
    if (standing != null && starts) {
      send.fills++;
      Grant grant = standing.advertisement().grantFor(envelope);
      peer.route(standing.channel().rail())
          .rail
          .accept(new RailActor.Fill(standing.channel(), grant, send));
    }
  }

  /** Null unless the buffer is registered on every route. */
  private static @Nullable Lease lend(Peer peer, Outbound send) {
    RegisteredMemory memory = send.source.registered();
    if (memory == null || !Lease.fits(peer.routes.size(), peer.maxFrameBytes) || !memory.retain()) {
      return null;
    }
    List<Lease.Place> places = new ArrayList<>();
    for (Route route : peer.routes) {
      Registration registration = memory.on(route.pair.local());
      if (registration == null) {
        memory.release();
        return null;
      }
      long address = registration.address() + send.source.offsetIn(memory);
      places.add(new Lease.Place(route.pair.local(), address, registration.key()));
    }
    send.lent = memory;
    return new Lease(places);
  }

  private static boolean isAbandoned(Outbound send) {
    return send.declined || send.fault != null;
  }

  /**
   * Notes a fault, if any, and forgets the send if it is over and nobody reads it any more. A
   * failed one ends before that, as its fills may wait for a staging slot.
   */
  private static void stop(Peer peer, Outbound send, @Nullable Fault fault) {
    if (send.fault == null) {
      send.fault = fault;
    }
    boolean whole = send.copied + (send.adopted ? send.copiedEarly : 0) == send.source.bytes();
    boolean over = send.lent == null ? whole || isAbandoned(send) : send.declined || peer.gone;
    if (over && send.fills == 0) {
      if (send.envelope().started() && !send.adopted) {
        peer.losses.dropEarly(send.envelope().sequence());
      }
      peer.offered.remove(send.envelope().sequence());
      send.end(whole ? null : send.fault);
    } else if (send.fault != null) {
      send.expire(send.fault);
    }
  }
}
