package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.match.MatchQueue;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Stored;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Finds what else on this rank may be the reason why a receive or probe gets no message. */
final class Hints {
  /** How many stored messages, and how many communicators, are searched for a near miss. */
  private static final int MOST_SEARCHED = 256;

  private static final int MOST_NAMED = 8;

  private final Traffic traffic;
  private final Peers peers;

  Hints(Traffic traffic) {
    this.traffic = traffic;
    peers = traffic.peers;
  }

  /** For a stall report: some sentences, each behind a space. */
  String on(Transfer<?> wanted) {
    String instead = instead(wanted);
    if (wanted.run != null) {
      return instead;
    }
    String nearMiss = nearMiss(wanted);
    return (nearMiss.isEmpty() ? instead : nearMiss) + departed(wanted);
  }

  /** Adds what a rank did before it left, in place of sending what is wanted. */
  static Fault explain(Fault departure, Transfer<?> wanted) {
    String instead = instead(wanted);
    return instead.isEmpty()
        ? departure
        : new Fault(
            departure.kind(),
            departure.rank(),
            departure.reason() + "." + instead,
            departure.cause());
  }

  /** What the source has sent that nothing takes. A further collective would be no surprise. */
  private static String instead(Transfer<?> wanted) {
    Context context = wanted.context;
    Group group = context.group;
    Stored message = context.pointToPoint.messages().find(wanted.member, Entry.ANY);
    String own = group.number(group.rank());
    if (message != null) {
      return " Rank %s has an unreceived message of %s%s."
          .formatted(
              own,
              Unreceived.describe(message.envelope(), group),
              wanted.run == null ? "" : ", which no collective can receive");
    }
    if (wanted.run != null) {
      return "";
    }
    message = context.collective.messages().find(wanted.member, Entry.ANY);
    if (message == null) {
      return mustCallToo(group, wanted.member, context.seats.callAheadOf(wanted.member));
    }
    return context.calls.signatureOf(message.tag) != null
        ? ""
        : mustCallToo(group, message.member, message.envelope().signature());
  }

  private static String mustCallToo(Group group, int member, @Nullable Signature call) {
    return call == null
        ? ""
        : " Rank %s has called %s, which rank %s must call too: no receive can take its data."
            .formatted(group.number(member), CallText.of(call), group.number(group.rank()));
  }

  /**
   * The stored message that differs least from what is wanted: in its tag, source or communicator.
   */
  private String nearMiss(Transfer<?> wanted) {
    String hint = "";
    int fewest = 3;
    Iterator<Context> others = traffic.contexts.all().iterator();
    Context context = wanted.context;
    for (int searched = 0;
        context != null && searched <= MOST_SEARCHED;
        searched++, context = others.hasNext() ? others.next() : null) {
      MatchQueue<Stored> stored = context.pointToPoint.messages();
      Stored message = context.isMade() ? stored.first() : null;
      for (int i = 0; message != null && i < MOST_SEARCHED; i++, message = stored.after(message)) {
        int differences =
            (context.id == wanted.context.id ? 0 : 1)
                + (wanted.member == Entry.ANY || message.peer == wanted.peer() ? 0 : 1)
                + (wanted.tag == Entry.ANY || message.tag == wanted.tag ? 0 : 1);
        if (differences < fewest) {
          fewest = differences;
          hint =
              " World rank %d has an unreceived message of %s on %s."
                  .formatted(
                      traffic.rank,
                      Unreceived.describe(message.envelope(), context.group),
                      context.group.name());
        }
      }
    }
    return hint;
  }

  private String departed(Transfer<?> wanted) {
    Group group = wanted.context.group;
    StringBuilder text = new StringBuilder();
    for (int member = 0, named = 0;
        wanted.member == Entry.ANY && member < group.size() && named < MOST_NAMED;
        member++) {
      Peer peer = peers.find(group.worldRank(member));
      Fault departure = peer == null ? null : peer.departure();
      if (departure != null) {
        text.append(
            " Rank %s will send no more messages: %s."
                .formatted(group.number(member), departure.reason()));
        named++;
      }
    }
    return text.toString();
  }
}
