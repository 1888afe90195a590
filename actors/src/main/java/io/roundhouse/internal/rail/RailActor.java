package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Outbound;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.Acknowledgement;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Handshake;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One port: its links to peers, the frames on them, and the grants of its receive slots. Whatever
 * the matching actor hands it comes back, done or undone, so a buffer is never touched late.
 */
public final class RailActor extends LoopActor<RailActor.Command> {
  /** The rail's protocol. */
  public sealed interface Command {}

  /** Sets up the link to a peer, unless the peer has begun to. */
  public record Connect(int peer, int remoteRail, long epoch) implements Command {}

  /** A peer's step in setting up a link. */
  public record Negotiate(int peer, Handshake handshake) implements Command {}

  /** Closes a link, unless a later one has replaced it. */
  public record Close(int peer, long epoch, String cause) implements Command {}

  /** Delivers what has arrived from a peer, makes no more links to it, and says so. */
  public record Disconnect(int peer, String cause) implements Command {}

  /** Sends a frame. */
  public record Post(Channel channel, OutgoingFrame frame) implements Command {}

  /** The frames up to this position have been read. */
  public record Release(Channel channel, long position) implements Command {}

  /** The blocks up to this position have been read. */
  public record HandBack(Link link, long position) implements Command {}

  /** Fetches a chunk into its receive. */
  public record Ask(Pull pull) implements Command {}

  /** Promises a slot to a posted receive's first chunk. */
  public record Advertise(Invitation invitation) implements Command {}

  /** The sender has started that chunk, and the receive takes it. */
  public record Adopt(Invitation invitation, Pull pull) implements Command {}

  /** No receive takes that chunk, whether or not the sender has started it. */
  public record Unadvertise(Invitation invitation, boolean answered) implements Command {}

  /** Answers a peer's grant with a chunk, or with a refusal if there is no source. */
  public record Fill(Channel channel, Grant grant, @Nullable ChunkSource source)
      implements Command {}

  record FrameArrived(Link link, long offset, int length, long position) implements Command {}

  record ChunkArrived(Link link, int slot) implements Command {}

  record ReadFinished(Link link) implements Command {}

  record RoomFreed(Link link) implements Command {}

  record LinkFailed(Link link, String cause) implements Command {}

  record SlotDrained(Slot slot) implements Command {}

  record Flushed(int peer, String cause) implements Command {}

  record PortFailed(String cause) implements Command {}

  private final RailContext rail;
  private final ActorRef<Command> self;
  private final ActorRef<CopyActor.Command> copy;
  private final ActorRef<PostActor.Command> post;
  private final Channels channels;
  private final IncomingChunks incoming;
  private boolean watched;

  static Behavior<Command> create(RailContext rail) {
    return Behaviors.setup(context -> new RailActor(context, rail));
  }

  private RailActor(ActorContext<Command> context, RailContext rail) {
    super(rail.faults());
    this.rail = rail;
    self = context.getSelf();
    DispatcherSelector sameLoop = DispatcherSelector.sameAsParent();
    post = context.spawn(PostActor.create(rail), "post", sameLoop);
    copy = context.spawn(CopyActor.create(rail, self, post), "copy", sameLoop);
    channels = new Channels(rail, this::close);
    incoming = new IncomingChunks(rail, copy);
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case Post(Channel channel, OutgoingFrame frame) -> onPost(channel, frame);
      case FrameArrived frame -> onFrame(frame);
      default -> onBulkOrLinkEvent(command);
    }
  }

  @Override
  protected void onFault(Command command, Throwable cause) {
    if (command instanceof Post(Channel _, Outbound send)) {
      send.expire(Fault.causedBy("its rail failed", cause));
    }
  }

  // Apart from onMessage, so that the small-message path compiles to little code.
  private void onBulkOrLinkEvent(Command command) {
    switch (command) {
      case Ask(Pull pull) -> incoming.ask(pull);
      case Fill fill -> copy.tell(new CopyActor.Stage(fill));
      case ChunkArrived(Link link, int slot) -> incoming.onChunk(channels.receivingOn(link), slot);
      case ReadFinished(Link link) -> incoming.onRead(channels.of(link));
      case Advertise(Invitation invitation) -> incoming.advertised.advertise(invitation);
      case Adopt(Invitation invitation, Pull pull) -> incoming.adopt(invitation, pull);
      case Unadvertise(Invitation invitation, boolean answered) ->
          incoming.advertised.end(invitation, answered);
      case HandBack(Link link, long position) -> onHandBack(link, position);
      case SlotDrained(Slot slot) -> incoming.grants.release(slot);
      case Release(Channel channel, long position) -> onRelease(channel, position);
      case RoomFreed(Link link) -> onRoom(link);
      case Connect(int peer, int remoteRail, long epoch) ->
          watchedChannels().connect(peer, remoteRail, epoch);
      case Negotiate(int peer, Handshake handshake) -> watchedChannels().negotiate(peer, handshake);
      case Disconnect(int peer, String cause) ->
          rail.progress().tell(new ProgressActor.Flush(source(), new Flushed(peer, cause)));
      case Flushed(int peer, String cause) -> {
        channels.closeForGood(peer, cause);
        copy.tell(new CopyActor.Disconnected(peer));
      }
      case Close(int peer, long epoch, String cause) -> channels.close(peer, epoch, cause);
      case LinkFailed(Link link, String cause) -> channels.fail(channels.of(link), cause);
      case PortFailed(String cause) -> channels.failAll(cause);
      case Post _, FrameArrived _ -> throw new AssertionError(command);
    }
  }

  /** A port is not polled until it has a link. */
  private Channels watchedChannels() {
    if (!watched) {
      watched = true;
      rail.progress().tell(new ProgressActor.Watch(source()));
    }
    return channels;
  }

  private PortSource source() {
    return new PortSource(
        rail, self, incoming.grants, landing -> copy.tell(new CopyActor.DrainBlocks(landing)));
  }

  private void returnUnsent(Channel channel, OutgoingFrame frame) {
    if (!frame.endsWithItsLink()) {
      rail.matching().tell(new MatchingActor.Unsent(channel, frame));
    }
  }

  private void onPost(Channel channel, OutgoingFrame frame) {
    if (channel.isClosed()) {
      returnUnsent(channel, frame);
    } else if (channel.post(frame)) {
      rail.matching().tell(new MatchingActor.RingFull(channel));
    }
  }

  private void onFrame(FrameArrived frame) {
    Channel channel = channels.receivingOn(frame.link());
    if (channel == null) {
      return;
    }
    long release = MatchingActor.Frame.NO_RELEASE;
    if (frame.position() - channel.releaseRequested >= rail.ringBytes() / 4) {
      release = channel.releaseRequested = frame.position();
    }
    MemorySegment inbox = channel.link.inbox();
    if (Frames.kind(inbox, frame.offset()) == Frames.ACKNOWLEDGEMENT) {
      long chunks = Acknowledgement.read(inbox, frame.offset()).chunks();
      copy.tell(new CopyActor.Acknowledged(channel, chunks));
      // A release goes through the matching actor, behind the frames that it has yet to read.
      if (release == MatchingActor.Frame.NO_RELEASE) {
        return;
      }
    }
    rail.matching()
        .tell(new MatchingActor.Frame(channel, inbox, frame.offset(), frame.length(), release));
  }

  private void onRelease(Channel channel, long position) {
    if (!channel.isClosed()) {
      channel.link.release(position);
    }
  }

  private void onHandBack(Link link, long position) {
    Channel channel = channels.of(link);
    if (channel != null && channel.blocks != null) {
      channel.blocks.handBack(position);
    }
  }

  private void onRoom(Link link) {
    Channel channel = channels.of(link);
    if (channel != null) {
      channel.postBacklog();
      if (!channel.unposted.isEmpty()) {
        post.tell(new PostActor.Retry(channel));
      }
    }
  }

  /** Hands back what waited on a link that has just been closed. */
  private void close(Channel channel, String cause) {
    channel.backlog.forEach(frame -> returnUnsent(channel, frame));
    channel.backlog.clear();
    channel.blockBacklog.forEach(frame -> returnUnsent(channel, frame));
    channel.blockBacklog.clear();
    incoming.withdraw(channel);
    // The report follows the pipeline, so that it arrives after the chunks that are in it.
    copy.tell(new CopyActor.Closed(channel, cause));
  }
}
