package io.roundhouse.internal.matching;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sends and receives of one round of a collective. A collective actor fills the same one round
 * after round, and uses again the transfers that were eager, as no rail or queue holds those any
 * more.
 */
public final class Transfers implements MatchingActor.Exchange {
  final List<Outbound> sends = new ArrayList<>();
  final List<Inbound> receives = new ArrayList<>();

  private final List<Outbound> spareSends = new ArrayList<>();
  private final List<Inbound> spareReceives = new ArrayList<>();
  private final Outcome<Object> outcome;
  private @Nullable Group group;
  private @Nullable Call call;

  long sequence;
  boolean inTurns;

  /** {@code outcome} hears of each transfer's end. */
  public Transfers(Outcome<Object> outcome) {
    this.outcome = outcome;
  }

  /** Starts a round, once the last is {@linkplain #clear cleared}. */
  public void begin(Group group, long sequence, Call call, boolean inTurns) {
    this.group = group;
    this.sequence = sequence;
    this.call = call;
    this.inTurns = inTurns;
  }

  public void send(int peer, Window source) {
    Outbound send =
        spareSends.isEmpty()
            ? new Outbound(group(), peer, sequence, source, call, outcome)
            : spareSends.removeLast().reuse(group(), peer, sequence, source, call());
    send.inTurns = inTurns;
    sends.add(send);
  }

  public Inbound receive(int peer, Window target) {
    Inbound receive =
        spareReceives.isEmpty()
            ? new Inbound(group(), peer, sequence, target, call, outcome)
            : spareReceives.removeLast().reuse(group(), peer, sequence, target, call());
    receive.inTurns = inTurns;
    receives.add(receive);
    return receive;
  }

  public void receiveAndReduce(
      int peer, Window target, Combiner combiner, Window operand, boolean arrivedIsLeft) {
    receive(peer, target).reduceWith(combiner, operand, arrivedIsLeft);
  }

  /** For a round whose transfers have all ended. It lets go of their buffers. */
  public void clear(boolean succeeded) {
    while (!sends.isEmpty()) {
      Outbound send = sends.removeLast();
      if (succeeded && send.retire()) {
        spareSends.add(send);
      }
    }
    while (!receives.isEmpty()) {
      Inbound receive = receives.removeLast();
      if (succeeded && receive.retire()) {
        spareReceives.add(receive);
      }
    }
  }

  Group group() {
    return Objects.requireNonNull(group);
  }

  Call call() {
    return Objects.requireNonNull(call);
  }
}
