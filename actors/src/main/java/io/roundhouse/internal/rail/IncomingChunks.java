package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.wire.Acknowledgement;
import io.roundhouse.internal.wire.Grants;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings the chunks that a rail is asked for to its copy actor: granted, advertised or read. */
final class IncomingChunks {
  final SlotGrants grants;
  final AdvertisedSlots advertised;

  private final RailContext rail;
  private final Channels channels;

  IncomingChunks(RailContext rail, Channels channels) {
    this.rail = rail;
    this.channels = channels;
    grants = new SlotGrants(rail.port().receiveSlots(), Grants.mostIn(rail.maxFrameBytes()));
    advertised = new AdvertisedSlots(rail.port().receiveSlots(), grants);
  }

  /** They are all on one link. */
  void ask(List<Pull> pulls) {
    Channel channel = channels.of(pulls.getFirst().link());
    for (int i = 0; i < pulls.size(); i++) {
      Pull pull = pulls.get(i);
      Pull.Read read = pull.read();

      if (channel == null) {
        rail.chunks().tell(new ChunkReport.Unpulled(pull, false));
      } else if (read != null && pull.link().reads() instanceof RemoteReads.Mapped memory) {
        rail.copy().tell(new CopyActor.Fetch(pull, memory));
      } else if (read != null && read.target() != null) {
        channel.reads.add(pull, null);
      } else {
        grants.request(channel, pull);
      }
    }
    if (channel != null) {
      grants.grantWaiting(channel);
    }
  }

  void advertise(RailActor.Advertise advertise) {
    Channel channel = channels.of(advertise.link());
    if (channel != null) {
      advertised.advertise(channel, advertise);
    }
  }

  void adopt(RailActor.Advertise advertise, Pull pull) {
    boolean adopted = advertised.adopt(advertise, pull, this::drain);
    rail.chunks()
        .tell(
            adopted
                ? new ChunkReport.Adopted(pull.link().peer(), pull.message())
                : new ChunkReport.Unpulled(pull.unadvertised(), false));
  }

  /** The channel is null if it has been closed since the chunk came. */
  void onChunk(@Nullable Channel channel, int slot) {
    if (channel == null) {
      return;
    }
    channel.chunksArrived++;
    if (channel.link.retainsChunks()) {
      channel.post(new Acknowledgement(channel.chunksArrived));
    }
    if (slot == Link.SPARE_SLOT) {
      rail.copy().tell(grants.arrivedInSpare(channel));
    } else if (!advertised.onChunk(slot)) {
      drain(slot);
    }
  }

  /** The channel is null if it has been closed since the read ended. */
  void onRead(@Nullable Channel channel) {
    if (channel == null) {
      return;
    }
    Reads.Read read = channel.reads.takeFinished();
    if (read.slot() == null) {
      rail.chunks().tell(new ChunkReport.Drained(read.pull(), null));
    } else {
      drain(read.slot().index());
    }
  }

  /** Hands back the pulls that a closed channel leaves undone. */
  void withdraw(Channel channel) {
    grants.withdraw(channel).forEach(rail.chunks()::tell);
    advertised.withdraw(channel.link);
    for (Pull pull : channel.reads.direct()) {
      rail.chunks().tell(new ChunkReport.Unpulled(pull, false));
    }
  }

  private void drain(int slot) {
    rail.copy().tell(grants.arrived(slot));
  }
}
