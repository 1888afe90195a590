package io.roundhouse.internal.bulk;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Topic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the receiver-first start, with one peer: advertises a slot for a posted
 * receive's first chunk. The next envelope on that topic ends the advertisement, and says whether
 * the sender has used it.
 */
public final class Advertiser {
  private static final int MOST = 4;

  private record Advertised(RailActor.Advertise request, Receive<?> receive) {}

  private final Peer peer;
  private final LargeReceives receives;
  private final ChunkSizes sizes;
  private final List<Advertised> all = new ArrayList<>(0);

  Advertiser(Peer peer, LargeReceives receives, ChunkSizes sizes) {
    this.peer = peer;
    this.receives = receives;
    this.sizes = sizes;
  }

  /** For a receive without wildcards, which no earlier one could take a message from. */
  public void advertise(Receive<?> receive) {
    Topic topic = new Topic(receive.context.id, receive.tag, receive.run != null);
    // While chunks flow, a grant's round trip is hidden anyway.
    if (peer.isSelf
        || peer.sharesJvm
        || !receives.isIdle()
        || all.size() >= MOST
        || indexOf(topic) >= 0) {
      return;
    }
    long capacity = receive.bytes;
    int length = ChunkSizes.cut(sizes.firstFor(capacity), receive.unitBytes(), capacity);
    Route route = peer.routes.forChunk(capacity, length, length);
    if (route != null && pays(route, length)) {
      Lane lane = route.lane();
      RailActor.Advertise request =
          new RailActor.Advertise(lane.link, lane.rail, topic, peer.arrivals.expected(), length);
      all.add(new Advertised(request, receive));
      peer.advertised++;
      route.rail.tell(request);
    }
  }

  /**
   * Ends the advertisement on this envelope's topic. If the sender has started a chunk for the
   * receive that was advertised, the caller must pass it to {@link LargeReceives#start}.
   */
  public RailActor.@Nullable Advertise onEnvelope(Envelope envelope, @Nullable Receive<?> matched) {
    int index = indexOf(new Topic(envelope.context(), envelope.tag(), envelope.isCollective()));
    if (index < 0) {
      return null;
    }
    Advertised ended = remove(index);
    if (envelope.started() && ended.receive.equals(matched)) {
      return ended.request;
    }
    free(ended, envelope.started());
    return null;
  }

  /** The slot of a receive that ends unmatched stays advertised until the sender has answered. */
  public void retract(Receive<?> receive) {
    for (Advertised one : all) {
      if (one.receive.equals(receive)) {
        peer.tell(new Notice.Retract(one.request.topic()));
      }
    }
  }

  public void onRetracted(Topic topic) {
    int index = indexOf(topic);
    if (index >= 0) {
      free(remove(index), false);
    }
  }

  /** On loopback, its system calls cost more than so small a head start saves. */
  private boolean pays(Route route, int length) {
    return !route.traits.isLoopbackTcp() || length >= peer.eagerLimit;
  }

  private Advertised remove(int index) {
    peer.advertised--;
    return all.remove(index);
  }

  private int indexOf(Topic topic) {
    int index = all.size() - 1;
    while (index >= 0
        && !all.get(index).request.topic().is(topic.context(), topic.tag(), topic.collective())) {
      index--;
    }
    return index;
  }

  private void free(Advertised one, boolean started) {
    peer.routes.on(one.request.rail()).rail.tell(new RailActor.Unadvertise(one.request, started));
  }
}
