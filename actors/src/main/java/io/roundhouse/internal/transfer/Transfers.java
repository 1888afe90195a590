package io.roundhouse.internal.transfer;

import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * The sends and receives of one round of a collective. The collective actor fills it and tells it
 * to the messaging actor, which then owns it and counts their ends.
 */
public final class Transfers implements Outcome<Object> {
  /** Tells the collective actor how its round goes. */
  public interface Listener {
    /** One transfer has failed, and the others may wait for ever unless the call is revoked. */
    void onFailure(Fault fault);

    void onEnded();
  }

  public final Group group;
  public final long sequence;
  public final Call call;
  public final Round.Delivery delivery;
  public final Outbound[] sends;
  public final Inbound[] receives;

  private final Listener listener;

  /** One more than the pending transfers, until {@link #onStarted}. */
  private int pending;

  public Transfers(
      Group group,
      long sequence,
      Call call,
      Round.Delivery delivery,
      int sends,
      int receives,
      Listener listener) {
    this.group = group;
    this.sequence = sequence;
    this.call = call;
    this.delivery = delivery;
    this.sends = new Outbound[sends];
    this.receives = new Inbound[receives];
    this.listener = listener;
    pending = sends + receives + 1;
  }

  public void setSend(int index, int member, Extent source) {
    sends[index] = new Outbound(group, member, sequence, source, call, delivery, this);
  }

  public void setReceive(int index, int member, Sink sink) {

    receives[index] = new Inbound(group, member, sequence, sink, call, this);
  }

  /** Call it once, when all transfers have been started. A round without any ends then. */
  public void onStarted() {
    succeed(null);
  }

  @Override
  public void succeed(@Nullable Object result) {
    if (--pending == 0) {
      listener.onEnded();
    }
  }

  @Override
  public void fail(Fault fault, Object transfer) {
    listener.onFailure(fault);
    succeed(null);
  }

  /** In place of starting its transfers. */
  public void refuse(Fault fault) {
    listener.onFailure(fault);
    listener.onEnded();
  }
}
