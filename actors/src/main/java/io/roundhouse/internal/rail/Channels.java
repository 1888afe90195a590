package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.wire.Acknowledgement;
import io.roundhouse.internal.wire.Handshake;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A rail's links, from the first offer to their end. Each link to a peer has a higher epoch than
 * the one before, and each epoch that this end learns of is reported down exactly once.
 */
final class Channels {
  private static final Logger LOG = LoggerFactory.getLogger(Channels.class);
  private static final long NEVER_AGAIN = Long.MAX_VALUE;

  private final RailContext rail;
  private final BiConsumer<Channel, String> onClosed;
  private final @Nullable Channel[] open;
  private final long[] latestEpoch;
  private boolean warnedOfOrdering;

  Channels(RailContext rail, BiConsumer<Channel, String> onClosed) {
    this.rail = rail;
    this.onClosed = onClosed;
    open = new Channel[rail.ranks()];
    latestEpoch = new long[rail.ranks()];
    Arrays.fill(latestEpoch, -1);
  }

  /** The channel of a link that something came in on, or null if it has been closed since. */
  @Nullable Channel receivingOn(Link link) {
    Channel channel = of(link);
    // Only an arrival shows that the rails really reach each other.
    if (channel != null && channel.state != Channel.State.UP) {
      greet(channel);
      channel.state = Channel.State.UP;
      rail.matching().tell(new MatchingActor.LinkUp(channel));
    }
    return channel;
  }

  @Nullable Channel of(Link link) {
    Channel channel = open[link.peer()];
    return channel != null && channel.link.equals(link) ? channel : null;
  }

  void connect(int peer, int remoteRail, long epoch) {
    if (epoch <= latestEpoch[peer]) {
      return;
    }
    close(peer, latestEpoch[peer], "a new link replaced it");
    latestEpoch[peer] = epoch;
    try {
      Channel channel =
          new Channel(
              rail.port().createLink(peer, epoch), rail.index(), remoteRail, rail.onFirstLoop());
      open[peer] = channel;
      send(channel, new Handshake.Offer(channel.link.offer()));
    } catch (TransportException e) {
      String cause = String.valueOf(e.getMessage());
      send(peer, new Handshake(rail.index(), remoteRail, epoch, new Handshake.Broken(cause)));
      reportDown(peer, epoch, cause);
    }
  }

  void negotiate(int peer, Handshake handshake) {
    try {
      switch (handshake.step()) {
        case Handshake.Offer(LinkOffer offer) -> {
          connect(peer, handshake.fromRail(), handshake.epoch());
          accept(find(peer, handshake.epoch()), offer);
        }
        case Handshake.Ready() -> greet(find(peer, handshake.epoch()));
        case Handshake.Broken(String cause) -> close(peer, handshake.epoch(), cause);
      }
    } finally {
      handshake.descriptors().forEach(Descriptors::close);
    }
  }

  void fail(@Nullable Channel channel, String cause) {
    if (channel != null) {
      send(channel, new Handshake.Broken(cause));
      close(channel.peer(), channel.epoch(), cause);
    }
  }

  void failAll(String cause) {
    for (Channel channel : open) {
      fail(channel, cause);
    }
  }

  void close(int peer, long epoch, String cause) {
    Channel channel = open[peer];
    if (channel != null && channel.epoch() <= epoch) {
      open[peer] = null;
      channel.state = Channel.State.CLOSED;
      channel.link.close();
      onClosed.accept(channel, cause);
    }
    if (epoch > latestEpoch[peer]) {
      latestEpoch[peer] = epoch;
      reportDown(peer, epoch, cause);
    }
  }

  void closeForGood(int peer, String cause) {
    close(peer, latestEpoch[peer], cause);
    latestEpoch[peer] = NEVER_AGAIN;
  }

  private @Nullable Channel find(int peer, long epoch) {
    Channel channel = open[peer];
    return channel != null && channel.epoch() == epoch ? channel : null;
  }

  private void accept(@Nullable Channel channel, LinkOffer offer) {
    if (channel == null || channel.state != Channel.State.OFFERED) {
      return;
    }
    try {
      channel.link.connect(offer);
      channel.blocks = channel.link.blocks();
      channel.usesFlags = usesFlags(channel.link);
      channel.state = Channel.State.CONNECTED;
      send(channel, new Handshake.Ready());
    } catch (TransportException e) {
      fail(channel, String.valueOf(e.getMessage()));
    }
  }

  private boolean usesFlags(Link link) {
    if (rail.blockFlags() && !link.placesInOrder() && !warnedOfOrdering) {
      warnedOfOrdering = true;
      LOG.warn(
          "Rail {} uses no block flags: it does not promise to place data in order",
          rail.port().address().name());
    }
    return rail.blockFlags() && link.placesInOrder();
  }

  /** Sends the first frame, once the peer is known to have connected. */
  private static void greet(@Nullable Channel channel) {
    if (channel != null && channel.state == Channel.State.CONNECTED) {
      channel.state = Channel.State.GREETED;
      channel.post(new Acknowledgement(0));
    }
  }

  private void reportDown(int peer, long epoch, String cause) {
    rail.matching()
        .tell(new MatchingActor.LinkDown(peer, rail.index(), epoch, cause, Salvage.NOTHING));
  }

  private void send(Channel channel, Handshake.Step step) {
    send(channel.peer(), new Handshake(rail.index(), channel.remoteRail, channel.epoch(), step));
  }

  private void send(int peer, Handshake handshake) {
    rail.matching().tell(new MatchingActor.Relay(peer, handshake));
  }
}
