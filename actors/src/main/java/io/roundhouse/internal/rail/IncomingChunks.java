package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.wire.Acknowledgement;
import org.jspecify.annotations.Nullable;

/** Brings the chunks that a rail is asked for to its copy actor: granted, advertised or read. */
final class IncomingChunks {
  final SlotGrants grants;
  final AdvertisedSlots advertised;
  private final RailContext rail;
  private final ActorRef<CopyActor.Command> copy;

  IncomingChunks(RailContext rail, ActorRef<CopyActor.Command> copy) {
    this.rail = rail;
    this.copy = copy;
    grants = new SlotGrants(rail.port().receiveSlots());
    advertised = new AdvertisedSlots(rail.port().receiveSlots(), grants);
  }

  void ask(Pull pull) {
    if (pull.channel().isClosed()) {
      rail.matching().tell(new MatchingActor.Unpulled(pull, false));
    } else if (!pull.isRead()) {
      grants.request(pull);
    } else if (pull.channel().link.reads() instanceof RemoteReads.Mapped memory) {
      copy.tell(new CopyActor.Fetch(pull, memory));
    } else if (pull.receive().registration(rail.index()) != null) {
      pull.channel().reads.add(pull, null);
    } else {
      grants.request(pull);
    }
  }

  void adopt(Invitation invitation, Pull pull) {
    boolean adopted = advertised.adopt(invitation, pull, this::drain);
    rail.matching()
        .tell(
            adopted
                ? new MatchingActor.Adopted(pull)
                : new MatchingActor.Unpulled(pull.ungranted(), false));
  }

  /** The channel is null if it has been closed since. */
  void onChunk(@Nullable Channel channel, int slot) {
    if (channel == null) {
      return;
    }
    channel.chunksArrived++;
    if (channel.link.retainsChunks()) {
      channel.post(new Acknowledgement(channel.chunksArrived));
    }
    if (!advertised.onChunk(slot)) {
      drain(slot);
    }
  }

  /** Likewise. */
  void onRead(@Nullable Channel channel) {
    if (channel == null) {
      return;
    }
    Reads.Read read = channel.reads.takeFinished();
    if (read.slot() == null) {
      rail.matching().tell(new MatchingActor.Drained(read.pull(), null));
    } else {
      drain(read.slot().index());
    }
  }

  /** Hands back the pulls that a closed channel leaves undone. */
  void withdraw(Channel channel) {
    grants.withdraw(channel).forEach(rail.matching()::tell);
    advertised.withdraw(channel);
    for (Pull pull : channel.reads.direct()) {
      rail.matching().tell(new MatchingActor.Unpulled(pull, false));
    }
  }

  private void drain(int slot) {
    copy.tell(new CopyActor.Drain(grants.arrived(slot)));
  }
}
