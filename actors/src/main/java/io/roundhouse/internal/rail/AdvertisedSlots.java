package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Advertisement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The slots that are advertised for messages which may never come. They are at most a third of the
 * pool, so matched messages always have the rest.
 */
final class AdvertisedSlots {
  private static final class Advertised {
    final RailActor.Advertise request;
    final Slot slot;
    boolean filled;
    boolean unwanted;

    Advertised(RailActor.Advertise request, Slot slot) {
      this.request = request;
      this.slot = slot;
    }
  }

  private final SlotPool pool;
  private final SlotGrants grants;
  private final List<Advertised> all = new ArrayList<>();

  AdvertisedSlots(SlotPool pool, SlotGrants grants) {
    this.pool = pool;
    this.grants = grants;
  }

  /** Without a slot to spare, the message simply waits for a grant. */
  void advertise(Channel channel, RailActor.Advertise request) {
    Slot slot = all.size() >= pool.size() / 3 ? null : pool.acquire();
    if (slot != null) {
      all.add(new Advertised(request, slot));
      channel.post(
          new Advertisement(request.topic(), request.unseen(), request.length(), slot.index()));
    }
  }

  /** Returns false if the chunk is for a slot that has been granted. */
  boolean onChunk(int slot) {
    for (int i = 0; i < all.size(); i++) {
      Advertised one = all.get(i);
      if (one.slot.index() == slot) {
        one.filled = true;
        if (one.unwanted) {
          free(one);
        }
        return true;
      }
    }
    return false;
  }

  /**
   * Gives the slot to the receive that the message has matched. Returns false if it went with its
   * link. {@code onFilled} gets it if the chunk is there already.
   */
  boolean adopt(RailActor.Advertise request, Pull pull, IntConsumer onFilled) {
    Advertised one = find(request);
    if (one != null) {
      all.remove(one);
      grants.adopt(pull, one.slot);
      if (one.filled) {
        onFilled.accept(one.slot.index());
      }
    }
    return one != null;
  }

  /** Frees the slot: at once, or after the chunk that the sender has started. */
  void end(RailActor.Advertise request, boolean started) {
    Advertised one = find(request);
    if (one != null) {
      one.unwanted = true;
      if (one.filled || !started) {
        free(one);
      }
    }
  }

  /** Call it once the closed link waits for no slot any more. */
  void withdraw(Link link) {
    for (Advertised one : all.stream().filter(it -> it.request.link().equals(link)).toList()) {
      all.remove(one);
      grants.releaseOnceSafe(link, one.slot);
    }
  }

  private void free(Advertised one) {
    all.remove(one);
    grants.release(one.slot);
  }

  @SuppressWarnings("ReferenceEquality") // The very message stands for its advertisement.
  private @Nullable Advertised find(RailActor.Advertise request) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).request == request) {
        return all.get(i);
      }
    }
    return null;
  }
}
