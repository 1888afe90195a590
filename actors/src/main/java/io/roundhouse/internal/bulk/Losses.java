package io.roundhouse.internal.bulk;

import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.pipeline.SalvagedChunk;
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
public final class Losses {
  private record LinkKey(int rail, long epoch) {}

  private record ChunkKey(long message, long offset, boolean advertised) {
    ChunkKey(Grant grant) {
      this(grant.message(), grant.offset(), grant.advertised());
    }
  }

  private static final class Unsettled {
    final List<Pull> pulls = new ArrayList<>();
    @Nullable List<SalvagedChunk> chunks;
    long arrivedThere = -1;
  }

  private final Map<LinkKey, Unsettled> links = new HashMap<>(0);
  private final Map<ChunkKey, SalvagedChunk> missing = new HashMap<>(0);

  void addPull(Pull pull) {
    link(pull.rail(), pull.link().epoch()).pulls.add(pull);
  }

  /** Returns the pulls to repeat, if that settles the link. */
  public List<Pull> onClosedHere(int rail, long epoch, List<SalvagedChunk> chunks) {
    link(rail, epoch).chunks = chunks;
    // The peer may ask as soon as it hears of this, before its own word has arrived.
    chunks.forEach(this::keep);
    return settle(rail, epoch);
  }

  /** Returns the pulls to repeat, if that settles the link. */
  public List<Pull> onClosedThere(int rail, long epoch, long chunksArrived) {
    link(rail, epoch).arrivedThere = chunksArrived;
    return settle(rail, epoch);
  }

  public void keep(SalvagedChunk chunk) {
    missing.put(new ChunkKey(chunk.grant()), chunk);
  }

  @Nullable SalvagedChunk take(Grant grant) {
    return missing.isEmpty() ? null : missing.remove(new ChunkKey(grant));
  }

  /** For a started chunk that no receive has adopted, and so none will ask for. */
  void dropAdvertised(long message) {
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
    for (SalvagedChunk chunk : link.chunks) {
      if (chunk.index() < link.arrivedThere) {
        take(chunk.grant());
      }
    }
    return link.pulls;
  }
}
