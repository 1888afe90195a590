package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.wire.Handshake;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A rail's links, from the first offer to their end. */
final class Channels {
  private final RailContext rail;
  private final BiConsumer<Channel, String> onClosed;
  private final @Nullable Channel[] byPeer;

  Channels(RailContext rail, BiConsumer<Channel, String> onClosed) {
    this.rail = rail;
    this.onClosed = onClosed;
    byPeer = new Channel[rail.ranks()];
  }

  /** The channel of a link that something came in on, or null if it has been closed since. */
  @Nullable Channel receivingOn(Link link) {
    Channel channel = byPeer[link.peer()];
    if (channel == null || !channel.link.equals(link) || channel.isClosed()) {
      return null;
    }
    // The peer's first frame can overtake its word that it is ready.
    markUp(channel);
    return channel;
  }

  void connect(int peer, int remoteRail) {
    if (byPeer[peer] != null) {
      return;
    }
    try {
      Channel channel = new Channel(rail.port().createLink(peer, 0), rail.index(), remoteRail);
      byPeer[peer] = channel;
      send(channel, new Handshake.Offer(channel.link.offer()));
    } catch (TransportException e) {
      String cause = describe(e.toString());
      send(peer, new Handshake(rail.index(), remoteRail, 0, new Handshake.Broken(cause)));
      close(peer, cause);
    }
  }

  void negotiate(int peer, Handshake handshake) {
    try {
      switch (handshake.step()) {
        case Handshake.Offer(LinkOffer offer) -> accept(peer, handshake.fromRail(), offer);
        case Handshake.Ready() -> {
          Channel channel = byPeer[peer];
          if (channel != null) {
            markUp(channel);
          }
        }
        case Handshake.Broken(String cause) -> close(peer, cause);
      }
    } finally {
      handshake.descriptors().forEach(Descriptors::close);
    }
  }

  void fail(Link link, String cause) {
    Channel channel = byPeer[link.peer()];
    if (channel != null && channel.link.equals(link) && !channel.isClosed()) {
      send(channel, new Handshake.Broken(describe(cause)));
      close(channel.peer(), describe(cause));
    }
  }

  void failAll(String cause) {
    for (Channel channel : byPeer) {
      if (channel != null) {
        fail(channel.link, cause);
      }
    }
  }

  void close(int peer, String cause) {
    Channel channel = byPeer[peer];
    if (channel == null) {
      rail.matching().tell(new MatchingActor.LinkDown(peer, rail.index(), cause));
    } else if (!channel.isClosed()) {
      channel.state = Channel.State.CLOSED;
      channel.link.close();
      onClosed.accept(channel, cause);
    }
  }

  private void accept(int peer, int remoteRail, LinkOffer offer) {
    connect(peer, remoteRail);
    Channel channel = byPeer[peer];
    if (channel == null || channel.state != Channel.State.OFFERED) {
      return;
    }
    try {
      channel.link.connect(offer);
      channel.state = Channel.State.CONNECTED;
      send(channel, new Handshake.Ready());
    } catch (TransportException e) {
      fail(channel.link, e.toString());
    }
  }

  private void markUp(Channel channel) {
    if (channel.state == Channel.State.CONNECTED) {
      channel.state = Channel.State.UP;
      rail.matching().tell(new MatchingActor.LinkUp(channel));
    }
  }

  private String describe(String cause) {
    return "the link on " + rail.port().address().name() + " failed: " + cause;
  }

  private void send(Channel channel, Handshake.Step step) {
    send(
        channel.peer(),
        new Handshake(rail.index(), channel.remoteRail, channel.link.epoch(), step));
  }

  private void send(int peer, Handshake handshake) {
    rail.control().send(peer, handshake.encode(), handshake.descriptors());
  }
}
