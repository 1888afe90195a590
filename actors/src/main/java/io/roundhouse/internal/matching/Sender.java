package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.ChunkSource;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.Salvage;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Notice;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sending side: chooses eager or rendezvous within the credits, and answers grants. */
final class Sender {
  private final Peers peers;
  private final Refusals refusals;
  private final Receiver receiver;
  private final int eagerLimit;

  Sender(Peers peers, Refusals refusals, Receiver receiver, int eagerLimit) {
    this.peers = peers;
    this.refusals = refusals;
    this.receiver = receiver;
    this.eagerLimit = eagerLimit;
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
      Envelope envelope = send.seal(0, credits.hasEnvelope() && isEager(send, credits));
      credits.spend(envelope);
      receiver.onOwnSend(peer, send);
    } else if (credits.stalled.isEmpty() && credits.hasEnvelope()) {
      launch(peer, credits, send);
    } else {
      credits.stalled.addLast(send);
    }
  }

  void onCredit(Peer peer, Notice.Credit credit) {
    Credits credits = peer.credits(credit.collective());
    credits.onCredit(credit);
    while (!credits.stalled.isEmpty() && credits.hasEnvelope()) {
      launch(peer, credits, credits.stalled.removeFirst());
    }
  }

  void onGrant(Peer peer, Channel channel, Grant grant) {
    ChunkSource source = peer.losses.take(grant.message(), grant.offset());
    Outbound send = peer.offered.get(grant.message());
    if (source == null && send != null && !isAbandoned(send)) {
      send.fills++;
      source = send;
    }
    peer.active = true;
    peer.route(channel.rail()).rail.accept(new RailActor.Fill(channel, grant, source));
  }

  void onFilled(Peer peer, @Nullable ChunkSource source, int copied, @Nullable Fault fault) {
    if (source instanceof Outbound send) {
      send.fills--;
      send.copied += copied;
      stop(peer, send, fault);
    } else if (source instanceof Salvage.Chunk chunk && copied == 0) {
      peer.losses.keep(chunk);
    }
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
    return send.source.bytes() <= eagerLimit && credits.hasPayload(send.source.bytes());
  }

  private void launch(Peer peer, Credits credits, Outbound send) {
    Envelope envelope = send.seal(peer.nextSequence(), isEager(send, credits));
    credits.spend(envelope);
    if (!envelope.eager()) {
      peer.offered.put(envelope.sequence(), send);
    }
    peer.post(send);
  }

  private static boolean isAbandoned(Outbound send) {
    return send.declined || send.fault != null;
  }

  /** Notes a fault, if any, and ends the send if it is over and no copy actor holds it. */
  private static void stop(Peer peer, Outbound send, @Nullable Fault fault) {
    if (send.fault == null) {
      send.fault = fault;
    }
    boolean whole = send.copied == send.source.bytes();
    if (send.fills == 0 && (whole || isAbandoned(send))) {
      peer.offered.remove(send.envelope().sequence());
      send.end(whole ? null : send.fault);
    }
  }
}
