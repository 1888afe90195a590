package io.roundhouse.internal.bulk;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.PortWindow;
import java.util.List;
import java.util.concurrent.Executor;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.NanoClock;
import org.agrona.concurrent.SystemNanoClock;

/** A rank's large messages, peer by peer, and what they share. */
public final class Bulk {
  /** The large messages to and from one peer. */
  public record With(
      LargeSends sends, LargeReceives receives, Advertiser advertiser, Losses losses) {
    boolean hasMoved() {
      return sends.hasMoved() || receives.hasMoved();
    }
  }

  final Waits waits;
  final ChunkSizes sizes;
  final Turns turns;
  final NanoClock clock;
  final Shelf shelf;

  /** Runs the next slice of a long copy. */
  final Executor later;

  /** Whether a zero-copy send may be taken back without its receiver's word. */
  public final boolean hasDeadline;

  private final Int2ObjectHashMap<With> byPeer = new Int2ObjectHashMap<>();

  public Bulk(Settings settings, Waits waits, Shelf shelf, Executor later, NanoClock clock) {
    this.shelf = shelf;
    this.later = later;
    this.waits = waits;
    this.clock = clock;
    sizes = ChunkSizes.of(settings.pipeline());
    turns = new Turns(new PortWindow(settings.pipeline(), SystemNanoClock.INSTANCE));
    hasDeadline = settings.timeouts().operation().isPresent();
  }

  public With with(Peer peer) {
    With with = byPeer.get(peer.rank);
    if (with == null) {
      Losses losses = new Losses();
      LargeReceives receives = new LargeReceives(peer, losses, this);
      with =
          new With(
              new LargeSends(peer, losses, this),
              receives,
              new Advertiser(peer, receives, sizes),
              losses);
      byPeer.put(peer.rank, with);
    }
    return with;
  }

  public List<With> all() {
    return List.copyOf(byPeer.values());
  }

  public boolean isSending() {
    return !all().stream().allMatch(with -> with.sends.isEmpty());
  }

  /** Starts the waits anew of the messages that have moved since the last call. */
  public void restartWaits() {
    boolean anyMoved = false;
    List<With> all = all();
    for (With with : all) {
      anyMoved |= with.hasMoved();
    }
    for (With with : all) {
      boolean moved = with.hasMoved();
      with.receives.restartWaits(moved, anyMoved);
      with.sends.restartWaits(moved);
    }
  }
}
