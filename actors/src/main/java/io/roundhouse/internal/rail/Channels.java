package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.LinkSignal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A rail's links, from the first offer to their end. Each link to a peer has a higher epoch than
 * the one before, and each epoch that this end learns of is reported down exactly once.
 */
final class Channels {

  private static final long NEVER_AGAIN = Long.MAX_VALUE;

  private final RailContext rail;
  private final BiConsumer<Channel, String> onClosed;
  private final @Nullable Channel[] open;
  private final long[] latestEpoch;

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
      rail.events().tell(new RailEvent.LinkUp(Objects.requireNonNull(channel.lane)));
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
      Channel channel = new Channel(rail.port().createLink(peer, epoch), remoteRail);
      open[peer] = channel;
      send(channel, new LinkSetup.Offer(channel.link.offer()));
    } catch (TransportException | OutOfMemoryError e) {
      String cause = e.getMessage() + Fault.cureFor(e);
      send(peer, new LinkSetup(rail.index(), remoteRail, epoch, new LinkSetup.Broken(cause)));
      reportDown(peer, epoch, cause, /* isLocal= */ true);
    }
  }

  void negotiate(int peer, LinkSetup setup) {
    switch (setup.step()) {
      case LinkSetup.Offer(LinkOffer offer) -> {
        connect(peer, setup.fromRail(), setup.epoch());
        accept(find(peer, setup.epoch()), offer);
      }
      case LinkSetup.Ready() -> greet(find(peer, setup.epoch()));
      case LinkSetup.Broken(String cause) -> close(peer, setup.epoch(), cause);
      case LinkSetup.Dismissed _ ->
          throw new IllegalArgumentException("a dismissal is not for a rail");
    }
  }

  void fail(@Nullable Channel channel, String cause, boolean locally) {
    if (channel != null) {
      channel.failedLocally = locally;
    }
    fail(channel, cause);
  }

  void fail(@Nullable Channel channel, String cause) {
    if (channel != null) {
      send(channel, new LinkSetup.Broken(cause));
      close(channel.link.peer(), channel.link.epoch(), cause);
    }
  }

  void failAll(String cause) {
    for (Channel channel : open) {
      fail(channel, cause);
    }
  }

  void close(int peer, long epoch, String cause) {
    Channel channel = open[peer];
    if (channel != null && channel.link.epoch() <= epoch) {
      open[peer] = null;

      channel.link.close();
      onClosed.accept(channel, cause);
    }
    if (epoch > latestEpoch[peer]) {
      latestEpoch[peer] = epoch;
      reportDown(peer, epoch, cause, /* isLocal= */ false);
    }
  }

  void closeForGood(int peer, String cause) {
    close(peer, latestEpoch[peer], cause);
    latestEpoch[peer] = NEVER_AGAIN;
  }

  @Nullable Channel find(int peer, long epoch) {
    Channel channel = open[peer];
    return channel != null && channel.link.epoch() == epoch ? channel : null;
  }

  private void accept(@Nullable Channel channel, LinkOffer offer) {
    if (channel == null || channel.state != Channel.State.OFFERED) {
      return;
    }
    try {
      channel.link.connect(offer);
      channel.lane = new Lane(channel.link, rail);
      channel.state = Channel.State.CONNECTED;
      send(channel, new LinkSetup.Ready());
    } catch (TransportException e) {
      fail(channel, String.valueOf(e.getMessage()), e.isLocal());
    }
  }

  /** Sends the first frame, once the peer is known to have connected. */
  private static void greet(@Nullable Channel channel) {
    if (channel != null && channel.state == Channel.State.CONNECTED) {
      channel.state = Channel.State.GREETED;
      channel.post(LinkSignal.GREETING);
    }
  }

  private void reportDown(int peer, long epoch, String cause, boolean isLocal) {
    rail.events()
        .tell(
            new RailEvent.LinkDown(
                peer, rail.index(), epoch, cause, isLocal, List.of(), List.of(), 0));
  }

  private void send(Channel channel, LinkSetup.Step step) {
    send(
        channel.link.peer(),
        new LinkSetup(rail.index(), channel.remoteRail, channel.link.epoch(), step));
  }

  private void send(int peer, LinkSetup setup) {
    rail.events().tell(new RailEvent.Relay(peer, setup));
  }
}
