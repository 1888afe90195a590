package io.roundhouse.internal.rail;

import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transfer.Sink;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import io.roundhouse.internal.wire.Topic;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One port: its links to peers, the frames on them, and the grants of its receive slots. Whatever
 * it is handed comes back, done or undone, so a buffer is never touched late.
 */
public final class RailActor extends LoopActor<RailActor.Command> {
  /** The rail's protocol. */
  public sealed interface Command {}

  /** Sets up the link to a peer, unless the peer has begun to. */
  public record Connect(int peer, int remoteRail, long epoch) implements Command {}

  /**
   * A peer's step in setting up a link. {@code onUsed} closes the descriptors that came with it.
   */
  public record Negotiate(int peer, LinkSetup setup, Runnable onUsed) implements Command {}

  /** Like {@link Close}, and tells the peer. */
  public record Break(int peer, long epoch, String cause) implements Command {}

  /** The peer's process writes this rank's memory no more. */
  public record PeerEnded(int peer) implements Command {}

  /** Closes a link, unless a later one has replaced it. */
  public record Close(int peer, long epoch, String cause) implements Command {}

  /** Delivers what has arrived from a peer, makes no more links to it, and says so. */
  public record Disconnect(int peer, String cause) implements Command {}

  /** Sends a frame. */
  public record Post(Lane lane, OutgoingFrame frame) implements Command {}

  /** The frames, or the blocks, up to this position have been read. */
  public record Release(Link link, long position, boolean blocks) implements Command {}

  /** Fetches chunks into their receives. */
  public record Ask(List<Pull> pulls) implements Command {}

  /** Promises a slot to a posted receive's first chunk. */
  public record Advertise(Link link, int rail, Topic topic, long unseen, int length)
      implements Command {}

  /** The sender has started that chunk, and the receive takes it. */
  public record Adopt(Advertise advertised, Pull pull) implements Command {}

  /** No receive takes that chunk, whether or not the sender has started it. */
  public record Unadvertise(Advertise advertised, boolean started) implements Command {}

  /** Has the chunks that are still to come for a receive go nowhere. */
  public record Detach(int peer, long message, Sink sink) implements Command {}

  /** The copy actor is done with a receive slot. */
  public record SlotDrained(Slot slot) implements Command {}

  /** The device says that the port is down. */
  public record PortFailed(String cause) implements Command {}

  record Dialled(Link link, LinkOffer offer, Runnable dial, @Nullable TransportException failure)
      implements Command {}

  record Greeted(Link link) implements Command {}

  record ChunkArrived(Link link, int slot) implements Command {}

  record ReadFinished(Link link) implements Command {}

  record RoomFreed(Link link) implements Command {}

  record LinkFailed(Link link, String cause, boolean locally) implements Command {}

  record Flushed(int peer, String cause) implements Command {}

  private final RailContext rail;
  private final Channels channels;
  private final IncomingChunks incoming;
  private boolean watched;

  public RailActor(RailContext rail, Consumer<Throwable> faults) {
    super(faults);
    this.rail = rail;
    channels = new Channels(rail, this::onClosed);
    incoming = new IncomingChunks(rail, channels);
  }

  @Override
  public void onMessage(Command command) {
    // Small messages cause nothing else here, and need not link the switch.
    if (command instanceof Release release) {
      onRelease(release);
    } else {
      onChunkOrLinkEvent(command);
    }
  }

  private void onChunkOrLinkEvent(Command command) {
    switch (command) {
      case Ask(List<Pull> pulls) -> incoming.ask(pulls);
      case ChunkArrived(Link link, int slot) -> incoming.onChunk(channels.receivingOn(link), slot);
      case SlotDrained(Slot slot) -> incoming.grants.release(slot);
      case ReadFinished(Link link) -> incoming.onRead(channels.of(link));
      case Post(Lane lane, OutgoingFrame frame) -> onPost(lane, frame);
      case Release release -> onRelease(release);
      case Advertise advertise -> incoming.advertise(advertise);
      case Adopt(Advertise advertised, Pull pull) -> incoming.adopt(advertised, pull);
      case Unadvertise(Advertise advertised, boolean started) ->
          incoming.advertised.end(advertised, started);
      case Detach(int peer, long message, Sink sink) -> {
        incoming.grants.detach(sink);
        rail.copy().tell(new CopyActor.Detach(peer, message, sink));
      }
      case RoomFreed(Link link) -> onRoom(channels.of(link));
      case Dialled attempt -> channels.onDialled(attempt);
      case Greeted(Link link) -> channels.receivingOn(link);
      case Connect(int peer, int remoteRail, long epoch) ->
          watchedChannels().connect(peer, remoteRail, epoch);
      case Negotiate(int peer, LinkSetup setup, Runnable onUsed) -> {
        watchedChannels().negotiate(peer, setup);
        onUsed.run();
      }
      case Break(int peer, long epoch, String cause) ->
          channels.fail(channels.find(peer, epoch), cause);
      case PeerEnded(int peer) -> incoming.grants.onPeerEnded(peer);
      case Disconnect(int peer, String cause) ->
          rail.progress().tell(new ProgressActor.Flush(rail, new Flushed(peer, cause)));
      case Flushed(int peer, String cause) -> {
        channels.closeForGood(peer, cause);
        rail.copy()
            .tell(new CopyActor.Flush(() -> rail.events().tell(new RailEvent.Disconnected(peer))));
      }
      case Close(int peer, long epoch, String cause) -> channels.close(peer, epoch, cause);
      case LinkFailed(Link link, String cause, boolean locally) ->
          channels.fail(channels.of(link), cause, locally);
      case PortFailed(String cause) -> channels.failAll(cause);
    }
  }

  /** A port is not polled until it has a link. */
  private Channels watchedChannels() {
    if (!watched) {
      watched = true;
      rail.progress().tell(new ProgressActor.Watch(rail));
    }
    return channels;
  }

  private void onPost(Lane lane, OutgoingFrame frame) {
    if (lane.link.isClosed()) {
      returnUnsent(lane, frame);
    } else if (lane.postOrQueue(frame)) {
      rail.events().tell(new RailEvent.Room(lane, true));
    }
  }

  private void returnUnsent(Lane lane, OutgoingFrame frame) {
    if (!frame.endsWithItsLink()) {
      rail.events().tell(new RailEvent.Unsent(lane, frame));
    }
  }

  private static void onRelease(Release release) {
    Link link = release.link();
    if (link.isClosed()) {
      return;
    }
    if (release.blocks()) {
      Objects.requireNonNull(link.blocks()).handBack(release.position());
    } else {
      link.release(release.position());
    }
  }

  private void onRoom(@Nullable Channel channel) {
    if (channel != null && channel.lane != null) {
      channel.reads.postWaiting();
      if (channel.lane.postBacklog()) {
        rail.events().tell(new RailEvent.Room(channel.lane, false));
      }
    }
  }

  /** Hands back what waited on a link that has just been closed. */
  private void onClosed(Channel channel, String cause) {
    Link link = channel.link;
    Lane lane = channel.lane;
    if (lane != null) {
      lane.takeBacklog().forEach(frame -> returnUnsent(lane, frame));
    }
    incoming.withdraw(channel);
    List<OutgoingFrame> frames = lane == null ? List.of() : lane.salvage();
    long arrived = channel.chunksArrived;
    boolean isLocal = channel.failedLocally;
    // The report follows the pipeline, so that it arrives after the chunks that are in it.
    rail.copy()
        .tell(
            new CopyActor.Closed(
                link,
                chunks ->
                    rail.events()
                        .tell(
                            new RailEvent.LinkDown(
                                link.peer(),
                                rail.index(),
                                link.epoch(),
                                cause,
                                isLocal,
                                frames,
                                chunks,
                                arrived))));
  }
}
