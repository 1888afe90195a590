package io.roundhouse.internal.rail;

import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.pipeline.SalvagedChunk;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import io.roundhouse.internal.wire.Topic;
import java.util.List;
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

  /** The peer's process writes this rank's memory no more. */
  public record PeerEnded(int peer) implements Command {}

  /** Closes a link, unless a later one has replaced it. If it is broken, the peer is told. */
  public record Close(int peer, long epoch, String cause, boolean isBroken) implements Command {}

  /** Delivers what has arrived from a peer, makes no more links to it, and says so. */
  public record Disconnect(int peer, String cause) implements Command {}

  /** Sends a frame. */
  public record Post(Lane lane, OutgoingFrame frame) implements Command {}

  /** The frames up to this position have been read. */
  public record Release(Link link, long position) implements Command {}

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
  public record Detach(int peer, long message, Receive<?> receive) implements Command {}

  /** The copy actor is done with a receive slot. */
  public record SlotDrained(Slot slot) implements Command {}

  /** The device says that the port is down. */
  public record PortFailed(String cause) implements Command {}

  /** Goes on with a step that has waited for another thread or actor. */
  record Resume(Runnable step) implements Command {}

  record Greeted(Link link) implements Command {}

  record ChunkArrived(Link link, int slot) implements Command {}

  record ReadFinished(Link link) implements Command {}

  record RoomFreed(Link link) implements Command {}

  record LinkFailed(Link link, String cause, boolean locally) implements Command {}

  private final RailContext rail;
  private final LinkEnds ends;
  private final IncomingChunks incoming;
  private boolean watched;

  public RailActor(RailContext rail, Consumer<Throwable> faults) {
    super(faults);
    this.rail = rail;
    ends = new LinkEnds(rail, this::onClosed);
    incoming = new IncomingChunks(rail, ends);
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
      case ChunkArrived(Link link, int slot) -> incoming.onChunk(ends.receivingOn(link), slot);
      case SlotDrained(Slot slot) -> incoming.grants.release(slot);
      case ReadFinished(Link link) -> incoming.onRead(ends.of(link));
      case Post(Lane lane, OutgoingFrame frame) -> onPost(lane, frame);
      case Release release -> onRelease(release);
      case Advertise advertise -> incoming.advertise(advertise);
      case Adopt(Advertise advertised, Pull pull) -> incoming.adopt(advertised, pull);
      case Unadvertise(Advertise advertised, boolean started) ->
          incoming.unadvertise(advertised, started);
      case Detach(int peer, long message, Receive<?> receive) -> {
        incoming.grants.detach(receive);
        // The report follows the chunks that the copy actor has already been handed.
        ChunkReport detached = new ChunkReport.Detached(peer, message);
        rail.copy().tell(new CopyActor.Flush(() -> rail.chunks().tell(detached)));
      }
      case RoomFreed(Link link) -> onRoom(ends.of(link));
      case Resume(Runnable step) -> step.run();
      case Greeted(Link link) -> ends.receivingOn(link);
      case Connect(int peer, int remoteRail, long epoch) ->
          watchedEnds().connect(peer, remoteRail, epoch);
      case Negotiate(int peer, LinkSetup setup, Runnable onUsed) -> {
        watchedEnds().negotiate(peer, setup);
        onUsed.run();
      }
      case Close(int peer, long epoch, String cause, boolean isBroken) when isBroken ->
          ends.fail(ends.find(peer, epoch), cause, false);
      case PeerEnded(int peer) -> incoming.grants.onPeerEnded(peer);
      case Disconnect(int peer, String cause) ->
          rail.progress()
              .tell(new ProgressActor.Flush(rail, new Resume(() -> onFlushed(peer, cause))));
      case Close(int peer, long epoch, String cause, boolean _) -> ends.close(peer, epoch, cause);
      case LinkFailed(Link link, String cause, boolean locally) ->
          ends.fail(ends.of(link), cause, locally);
      case PortFailed(String cause) -> ends.failAll(cause);
    }
  }

  private void onFlushed(int peer, String cause) {
    ends.closeForGood(peer, cause);
    rail.copy()
        .tell(new CopyActor.Flush(() -> rail.events().tell(new RailEvent.Disconnected(peer))));
  }

  /** A port is not polled until it has a link. */
  private LinkEnds watchedEnds() {
    if (!watched) {
      watched = true;
      rail.progress().tell(new ProgressActor.Watch(rail));
    }
    return ends;
  }

  private void onPost(Lane lane, OutgoingFrame frame) {
    if (lane.link.isClosed()) {
      returnUnsent(lane, frame);
    } else if (lane.postOrQueue(frame)) {
      rail.events().tell(new RailEvent.Room(lane, true));
    }
  }

  private void returnUnsent(Lane lane, OutgoingFrame frame) {
    if (!(frame instanceof OutgoingFrame.OfLink)) {
      rail.events().tell(new RailEvent.Unsent(lane, frame));
    }
  }

  private static void onRelease(Release release) {
    if (!release.link().isClosed()) {
      release.link().release(release.position());
    }
  }

  private void onRoom(@Nullable LinkEnd end) {
    if (end != null && end.lane != null) {
      end.postReads();
      if (end.lane.postBacklog()) {
        rail.events().tell(new RailEvent.Room(end.lane, false));
      }
    }
  }

  /** Hands back what waited on a link that has just been closed. */
  private void onClosed(LinkEnd end, String cause) {
    Link link = end.link;
    Lane lane = end.lane;
    if (lane != null) {
      lane.takeBacklog().forEach(frame -> returnUnsent(lane, frame));
    }
    incoming.withdraw(end);
    List<OutgoingFrame> frames = lane == null ? List.of() : lane.salvage();
    long arrived = end.chunksArrived;
    boolean isLocal = end.failedLocally;
    // The report follows the pipeline, so that it arrives after the chunks that are in it.
    Consumer<List<SalvagedChunk>> report =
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
                        arrived));
    rail.copy().tell(new CopyActor.Closed(link, report));
  }
}
