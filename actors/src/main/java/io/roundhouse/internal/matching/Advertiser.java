package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the receiver-first rendezvous: offers a slot for a posted receive's first
 * chunk. The next envelope on that topic ends the offer, and says whether the sender took it.
 */
final class Advertiser {
  private static final int MOST_FOR_A_PEER = 4;

  /** An offer, and the receive that it was made for. */
  record Offer(Invitation invitation, Inbound receive) {}

  private final boolean enabled;
  private final int eagerLimit;
  private final ChunkSizes sizes;
  private final Striper striper;

  Advertiser(Settings settings, Striper striper) {
    enabled = settings.messages().receiverFirst();
    eagerLimit = settings.messages().eagerLimit();
    sizes = ChunkSizes.of(settings.pipeline());
    this.striper = striper;
  }

  boolean suits(Inbound receive) {
    return receive.capacityBytes() > eagerLimit
        && enabled
        && receive.source != Entry.ANY
        && receive.tag != Entry.ANY;
  }

  /** For a receive that no earlier one could take a message from. */
  void advertise(Peer peer, Inbound receive) {
    // While chunks flow, a grant's round trip is hidden anyway.
    if (peer.isSelf || !peer.pulling.isEmpty() || peer.offers.size() >= MOST_FOR_A_PEER) {
      return;
    }
    Topic topic = new Topic(receive.context, receive.tag, receive.call != null);
    for (Offer offer : peer.offers) {
      if (offer.invitation().topic().equals(topic)) {
        return;
      }
    }
    int length =
        ChunkSizes.cut(
            sizes.firstFor(receive.capacityBytes()), receive.unitBytes(), receive.capacityBytes());
    Route route = striper.forChunk(peer.routes, receive.capacityBytes(), length, length);
    if (route != null && route.channel != null) {
      Invitation invitation =
          new Invitation(route.channel, topic, peer.arrivals.expected(), length);
      peer.offers.add(new Offer(invitation, receive));
      receive.invitation = invitation;
      route.rail.accept(new RailActor.Advertise(invitation));
    }
  }

  /**
   * Ends the offer on this envelope's topic. If the sender has started it for the receive that was
   * advertised, the caller must adopt or {@link #drop} it. Otherwise returns null.
   */
  static @Nullable Invitation onEnvelope(Peer peer, Envelope envelope, @Nullable Inbound matched) {
    for (int i = 0; i < peer.offers.size(); i++) {
      Invitation invitation = peer.offers.get(i).invitation();
      if (invitation.topic().covers(envelope)) {
        boolean wanted = peer.offers.remove(i).receive().equals(matched);
        if (wanted && envelope.started()) {
          return invitation;
        }
        end(peer, invitation, envelope.started());
        return null;
      }
    }
    return null;
  }

  /** Throws away the chunk that the sender has started. */
  static void drop(Peer peer, Invitation invitation) {
    end(peer, invitation, true);
  }

  /** The slot of a receive that ends unmatched stays promised until the sender has answered. */
  static void onRetracted(Peer peer, Topic topic) {
    peer.offers.removeIf(
        offer -> {
          boolean ended = offer.invitation().topic().equals(topic);
          if (ended) {
            end(peer, offer.invitation(), false);
          }
          return ended;
        });
  }

  private static void end(Peer peer, Invitation invitation, boolean answered) {
    peer.route(invitation.channel().rail())
        .rail
        .accept(new RailActor.Unadvertise(invitation, answered));
  }
}
