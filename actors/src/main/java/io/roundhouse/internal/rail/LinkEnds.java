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
final class LinkEnds {

  private static final long NEVER_AGAIN = Long.MAX_VALUE;

  private final RailContext rail;
  private final BiConsumer<LinkEnd, String> onClosed;
  private final @Nullable LinkEnd[] open;
  private final long[] latestEpoch;
  private final boolean isHostLocal;

  LinkEnds(RailContext rail, BiConsumer<LinkEnd, String> onClosed) {
    this.rail = rail;
    this.onClosed = onClosed;
    isHostLocal = rail.port().address().hostLocal();
    open = new LinkEnd[rail.ranks()];
    latestEpoch = new long[rail.ranks()];
    Arrays.fill(latestEpoch, -1);
  }

  /** This rank's end of a link that something came in on, or null if it has been closed since. */
  @Nullable LinkEnd receivingOn(Link link) {
    LinkEnd end = of(link);
    if (end != null && end.state != LinkEnd.State.UP) {
      onFirstArrivals(end);
    }
    return end;
  }

  /**
   * Only arrivals show that the rails reach each other. On a network the lower rank greets, the
   * higher one answers, and the lower one confirms. So a link is up only if both directions work,
   * and never at the higher rank alone, which lets the lower one decide whether a transport works.
   */
  private void onFirstArrivals(LinkEnd end) {
    boolean answers = end.state == LinkEnd.State.CONNECTED;
    if (answers) {
      greet(end);
    } else if (leads(end)) {
      end.post(LinkSignal.GREETING);
    }
    if (!answers || isHostLocal) {
      end.state = LinkEnd.State.UP;
      Lane lane = Objects.requireNonNull(end.lane);
      lane.roundTripNanos = end.link.roundTripNanos();
      rail.events().tell(new RailEvent.LinkUp(lane));
    }
  }

  private boolean leads(LinkEnd end) {
    return !isHostLocal && rail.rank() < end.link.peer();
  }

  @Nullable LinkEnd of(Link link) {
    LinkEnd end = open[link.peer()];
    return end != null && end.link.equals(link) ? end : null;
  }

  void connect(int peer, int remoteRail, long epoch) {
    if (epoch <= latestEpoch[peer]) {
      return;
    }
    close(peer, latestEpoch[peer], "a new link replaced it");
    latestEpoch[peer] = epoch;
    try {
      LinkEnd end = new LinkEnd(rail.port().createLink(peer, epoch), remoteRail);
      open[peer] = end;
      send(end, new LinkSetup.Offer(end.link.offer()));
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

  void fail(@Nullable LinkEnd end, String cause, boolean locally) {
    if (end != null) {
      end.failedLocally = locally;
      send(end, new LinkSetup.Broken(cause));
      close(end.link.peer(), end.link.epoch(), cause);
    }
  }

  void failAll(String cause) {
    for (LinkEnd end : open) {
      fail(end, cause, false);
    }
  }

  void close(int peer, long epoch, String cause) {
    LinkEnd end = open[peer];
    if (end != null && end.link.epoch() <= epoch) {
      open[peer] = null;

      end.link.close();
      onClosed.accept(end, cause);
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

  @Nullable LinkEnd find(int peer, long epoch) {
    LinkEnd end = open[peer];
    return end != null && end.link.epoch() == epoch ? end : null;
  }

  private void accept(@Nullable LinkEnd end, LinkOffer offer) {
    if (end == null || end.state != LinkEnd.State.OFFERED) {
      return;
    }
    try {
      Runnable dial = end.link.dial(offer);
      if (dial == null) {
        finishConnecting(end, offer);
      } else {
        end.state = LinkEnd.State.DIALLING;
        dial(end.link, offer, dial);
      }
    } catch (TransportException e) {
      fail(end, String.valueOf(e.getMessage()), e.isLocal());
    }
  }

  private void dial(Link link, LinkOffer offer, Runnable dial) {
    rail.dialler()
        .attempt(
            dial,
            failure ->
                rail.rail()
                    .tell(new RailActor.Resume(() -> onDialled(link, offer, dial, failure))));
  }

  /** A peer that does not answer is dialled again until the link is closed. */
  private void onDialled(
      Link link, LinkOffer offer, Runnable dial, @Nullable TransportException failure) {
    LinkEnd end = of(link);
    if (end == null) {
      link.close();
    } else if (failure == null) {
      finishConnecting(end, offer);
    } else if (failure.blame() == TransportException.Blame.NETWORK) {
      String cause = String.valueOf(failure.getMessage());
      rail.events().tell(new RailEvent.Delayed(link.peer(), rail.index(), cause));
      dial(link, offer, dial);
    } else {
      fail(end, String.valueOf(failure.getMessage()), failure.isLocal());
    }
  }

  private void finishConnecting(LinkEnd end, LinkOffer offer) {
    try {
      end.link.connect(offer);
    } catch (TransportException e) {
      fail(end, String.valueOf(e.getMessage()), e.isLocal());
      return;
    }
    end.lane = new Lane(end.link, rail);
    end.state = LinkEnd.State.CONNECTED;
    send(end, new LinkSetup.Ready());
    if (end.peerIsReady) {
      onPeerReady(end);
    }
  }

  private void onPeerReady(@Nullable LinkEnd end) {
    if (end != null) {
      end.peerIsReady = true;
      if (isHostLocal || leads(end)) {
        greet(end);
      }
    }
  }

  /** Sends the first frame, once the peer is known to have connected. */
  private static void greet(LinkEnd end) {
    if (end.state == LinkEnd.State.CONNECTED) {
      end.state = LinkEnd.State.GREETED;
      end.post(LinkSignal.GREETING);
    }
  }

  private void reportDown(int peer, long epoch, String cause, boolean isLocal) {
    rail.events()
        .tell(
            new RailEvent.LinkDown(
                peer, rail.index(), epoch, cause, isLocal, List.of(), List.of(), 0));
  }

  private void send(LinkEnd end, LinkSetup.Step step) {
    send(end.link.peer(), new LinkSetup(rail.index(), end.remoteRail, end.link.epoch(), step));
  }

  private void send(int peer, LinkSetup setup) {
    rail.events().tell(new RailEvent.Relay(peer, setup));
  }
}
