package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Stored;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Fails what a revocation covers on this rank, and spreads it. A mismatch leaves the ranks out of
 * step, so it ends the whole communicator; any other failure, the one call.
 */
final class Revocations {
  private final Traffic traffic;

  Revocations(Traffic traffic) {
    this.traffic = traffic;
  }

  /** Compares this rank's call of that number, if it knows it, with a peer's. */
  void compare(Context context, long call, int source, @Nullable Signature theirs) {
    Signature mine = context.calls.signatureOf(call);
    Fault fault =
        mine == null || theirs == null
            ? null
            : CallText.mismatch(context.group.rank(), mine, source, theirs);
    if (fault != null) {
      announce(context, call, fault);
    }
  }

  void announce(Context context, long call, Fault fault) {
    long scope = fault.kind() == Fault.Kind.MISMATCH ? Notice.Revoke.EVERYTHING : call;
    if (context.revoke(scope, fault)) {
      Notice.Revoke notice = new Notice.Revoke(context.id, scope, fault);
      // The members learn of a closing rank anyway.
      if (!traffic.contexts.areClosed()) {
        traffic.at.relays().tell(new RelayActor.Spread(context.group.others(), notice));
      }
      apply(context, notice);
    }
  }

  void onNotice(Notice.Revoke notice) {
    Context context = traffic.contexts.find(notice.context());
    if (context != null && context.revoke(notice.collective(), notice.fault())) {
      if (context.isMade() && !traffic.contexts.areClosed()) {
        traffic.at.membership().tell(new News.Revoked(context.group, notice));
      }
      apply(context, notice);
    }
  }

  private void apply(Context context, Notice.Revoke notice) {
    Receiver receiver = traffic.receiver;
    Fault fault = notice.fault();
    long call = notice.collective();
    boolean everything = call == Notice.Revoke.EVERYTHING;
    if (everything) {
      receiver.withdrawAll(context, _ -> true, fault);
      receiver.dropAll(context, fault);
    } else {
      for (Receive<?> receive;
          (receive = context.collective.receives().find(Entry.ANY, call)) != null; ) {
        receiver.withdraw(receive, fault);
      }
      for (Stored message;
          (message = context.collective.messages().find(Entry.ANY, call)) != null; ) {
        receiver.drop(context, message, fault);
      }
    }
    context.seats.interrupt(call);
    BitSet told = new BitSet();
    for (Waits.Wait wait : context.awayIn(call)) {
      if (!wait.transfer.hasEnded()) {
        failAway(wait, notice, told);
      }
    }
  }

  private void failAway(Waits.Wait wait, Notice.Revoke notice, BitSet told) {
    Peer peer = traffic.peers.get(wait.peer());
    if (!(wait.transfer instanceof Send send)) {
      traffic.bulk.with(peer).receives().endRefused();
    } else if (wait.place == Waits.Place.QUEUED) {
      traffic.sender.withdraw(send, notice.fault());
    } else {
      if (!told.get(peer.rank)) {
        told.set(peer.rank);
        // The rank that revoked may not live to tell it.
        peer.tell(notice);
      }
      // A point-to-point receive could not tell why its chunk was refused. So an offered send is
      // left to the peer, which on this notice rejects it, unless it has matched.
      if (send.run != null) {
        traffic.bulk.with(peer).sends().fail(wait.message, notice.fault(), false);
      }
    }
  }
}
