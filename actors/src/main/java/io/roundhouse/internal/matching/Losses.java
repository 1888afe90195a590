package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.rail.Salvage;
import io.roundhouse.internal.wire.Grant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that were on their way, in either direction, when links to one peer closed. A link is
 * settled once both ends have closed it and said how many chunks arrived. By then the sender has
 * set aside exactly the missing ones, and the receiver may ask for them again.
 */
final class Losses {
  private record LinkKey(int rail, long epoch) {}

  private record ChunkKey(long message, long offset, boolean early) {
    ChunkKey(Grant grant) {
      this(grant.message(), grant.offset(), grant.early());
    }
  }

  private static final class Unsettled {
    final List<Pull> pulls = new ArrayList<>();
    @Nullable List<Salvage.Chunk> chunks;
    long arrivedThere = -1;
  }

  private final Map<LinkKey, Unsettled> links = new HashMap<>(0);
  private final Map<ChunkKey, Salvage.Chunk> missing = new HashMap<>(0);

  void addPull(Pull pull) {
    link(pull.channel().rail(), pull.channel().epoch()).pulls.add(pull);
  }

  /** Returns the pulls to repeat, if that settles the link. */
  List<Pull> onClosedHere(int rail, long epoch, List<Salvage.Chunk> chunks) {
    link(rail, epoch).chunks = chunks;
    // The peer may ask as soon as it hears of this, before its own word has arrived.
    chunks.forEach(this::keep);
    return settle(rail, epoch);
  }

  /** Likewise. */
  List<Pull> onClosedThere(int rail, long epoch, long chunksArrived) {
    link(rail, epoch).arrivedThere = chunksArrived;
    return settle(rail, epoch);
  }

  void keep(Salvage.Chunk chunk) {
    missing.put(new ChunkKey(chunk.grant()), chunk);
  }

  Salvage.@Nullable Chunk take(Grant grant) {
    return missing.isEmpty() ? null : missing.remove(new ChunkKey(grant));
  }

  /** For a started chunk that no receive has adopted, and so none will ask for. */
  void dropEarly(long message) {
    missing.remove(new ChunkKey(message, 0, true));
  }

  /** Forgets everything, and returns the pulls that were waiting. */
  List<Pull> clear() {
    List<Pull> pulls = links.values().stream().flatMap(link -> link.pulls.stream()).toList();
    links.clear();
    missing.clear();
    return pulls;
  }

  private Unsettled link(int rail, long epoch) {
    return links.computeIfAbsent(new LinkKey(rail, epoch), _ -> new Unsettled());
  }

  private List<Pull> settle(int rail, long epoch) {
    Unsettled link = link(rail, epoch);
    if (link.chunks == null || link.arrivedThere < 0) {
      return List.of();
    }
    links.remove(new LinkKey(rail, epoch));
    for (Salvage.Chunk chunk : link.chunks) {
      if (chunk.index() < link.arrivedThere) {
        take(chunk.grant());
      }
    }
    return link.pulls;
  }
}
