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
  private final boolean isHostLocal;

  Channels(RailContext rail, BiConsumer<Channel, String> onClosed) {
    this.rail = rail;
    this.onClosed = onClosed;
    isHostLocal = rail.port().address().hostLocal();
    open = new Channel[rail.ranks()];
    latestEpoch = new long[rail.ranks()];
    Arrays.fill(latestEpoch, -1);
  }

  /** The channel of a link that something came in on, or null if it has been closed since. */
  @Nullable Channel receivingOn(Link link) {
    Channel channel = of(link);
    if (channel != null && channel.state != Channel.State.UP) {
      onFirstArrivals(channel);
    }
    return channel;
  }

  /**
   * Only arrivals show that the rails reach each other. On a network the lower rank greets, the
   * higher one answers, and the lower one confirms. So a link is up only if both directions work,
   * and never at the higher rank alone, which lets the lower one decide whether a transport works.
   */
  private void onFirstArrivals(Channel channel) {
    boolean answers = channel.state == Channel.State.CONNECTED;
    if (answers) {
      greet(channel);
    } else if (leads(channel)) {
      channel.post(LinkSignal.GREETING);
    }
    if (!answers || isHostLocal) {
      channel.state = Channel.State.UP;
      rail.events().tell(new RailEvent.LinkUp(Objects.requireNonNull(channel.lane)));
    }
  }

  private boolean leads(Channel channel) {
    return !isHostLocal && rail.rank() < channel.link.peer();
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
      case LinkSetup.Ready() -> onPeerReady(find(peer, setup.epoch()));
      case LinkSetup.Broken(String cause) -> close(peer, setup.epoch(), cause);
      case LinkSetup.Dismissed _, LinkSetup.JobEnded _ ->
          throw new IllegalArgumentException(setup.step() + " is not for a rail");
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
      Runnable dial = channel.link.dial(offer);
      if (dial == null) {
        finishConnecting(channel, offer);
      } else {
        channel.state = Channel.State.DIALLING;
        dial(channel.link, offer, dial);
      }
    } catch (TransportException e) {
      fail(channel, String.valueOf(e.getMessage()), e.isLocal());
    }
  }

  private void dial(Link link, LinkOffer offer, Runnable dial) {
    rail.dialler()
        .attempt(
            dial, failure -> rail.rail().tell(new RailActor.Dialled(link, offer, dial, failure)));
  }

  /** A peer that does not answer is dialled again until the link is closed. */
  void onDialled(RailActor.Dialled attempt) {
    Link link = attempt.link();
    Channel channel = of(link);
    TransportException failure = attempt.failure();
    if (channel == null) {
      link.close();
    } else if (failure == null) {
      finishConnecting(channel, attempt.offer());
    } else if (failure.blame() == TransportException.Blame.NETWORK) {
      rail.events()
          .tell(
              new RailEvent.Delayed(
                  link.peer(), rail.index(), String.valueOf(failure.getMessage())));
      dial(link, attempt.offer(), attempt.dial());
    } else {
      fail(channel, String.valueOf(failure.getMessage()), failure.isLocal());
    }
  }

  private void finishConnecting(Channel channel, LinkOffer offer) {
    try {
      channel.link.connect(offer);
    } catch (TransportException e) {
      fail(channel, String.valueOf(e.getMessage()), e.isLocal());
      return;
    }
    channel.lane = new Lane(channel.link, rail);
    channel.state = Channel.State.CONNECTED;
    send(channel, new LinkSetup.Ready());
    if (channel.peerIsReady) {
      onPeerReady(channel);
    }
  }

  private void onPeerReady(@Nullable Channel channel) {
    if (channel != null) {
      channel.peerIsReady = true;
      if (isHostLocal || leads(channel)) {
        greet(channel);
      }
    }
  }

  /** Sends the first frame, once the peer is known to have connected. */
  private static void greet(Channel channel) {
    if (channel.state == Channel.State.CONNECTED) {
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
