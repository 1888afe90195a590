package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.Advertisement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The slots that are promised to messages which may never come. They are at most a third of the
 * pool, so matched messages always have the rest.
 */
final class AdvertisedSlots {
  private static final class Promised {
    final Invitation invitation;
    final Slot slot;
    boolean filled;
    boolean unwanted;

    Promised(Invitation invitation, Slot slot) {
      this.invitation = invitation;
      this.slot = slot;
    }
  }

  private final SlotPool pool;
  private final SlotGrants grants;
  private final List<Promised> promised = new ArrayList<>();

  AdvertisedSlots(SlotPool pool, SlotGrants grants) {
    this.pool = pool;
    this.grants = grants;
  }

  /** Without a slot to spare, the message simply waits for a grant. */
  void advertise(Invitation invitation) {
    Slot slot =
        invitation.channel().isClosed() || promised.size() >= pool.size() / 3
            ? null
            : pool.acquire();
    if (slot != null) {
      promised.add(new Promised(invitation, slot));
      invitation
          .channel()
          .post(
              new Advertisement(
                  invitation.topic(), invitation.unseen(), invitation.length(), slot.index()));
    }
  }

  /** Returns false if the chunk is for a slot that has been granted. */
  boolean onChunk(int slot) {
    for (int i = 0; i < promised.size(); i++) {
      Promised one = promised.get(i);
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
  boolean adopt(Invitation invitation, Pull pull, IntConsumer onFilled) {
    Promised one = find(invitation);
    if (one != null) {
      promised.remove(one);
      grants.adopt(pull, one.slot);
      if (one.filled) {
        onFilled.accept(one.slot.index());
      }
    }
    return one != null;
  }

  /** Frees the slot: at once, or after the chunk that the sender has started. */
  void end(Invitation invitation, boolean answered) {
    Promised one = find(invitation);
    if (one != null) {
      one.unwanted = true;
      if (one.filled || !answered) {
        free(one);
      }
    }
  }

  /** Call it once the closed channel waits for no slot any more. */
  void withdraw(Channel channel) {
    promised.stream()
        .filter(one -> one.invitation.channel().equals(channel))
        .toList()
        .forEach(this::free);
  }

  private void free(Promised one) {
    promised.remove(one);
    grants.release(one.slot);
  }

  private @Nullable Promised find(Invitation invitation) {
    for (int i = 0; i < promised.size(); i++) {
      if (promised.get(i).invitation.equals(invitation)) {
        return promised.get(i);
      }
    }
    return null;
  }
}
