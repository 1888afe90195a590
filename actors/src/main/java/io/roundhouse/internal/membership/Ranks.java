package io.roundhouse.internal.membership;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.wire.Notice;
import java.util.BitSet;

/** The job's ranks as the membership actor knows them, and its way to reach them. */
final class Ranks {
  private final ActorRef<MessagingActor.Command> messaging;
  private final BitSet departed = new BitSet();
  private final BitSet watched = new BitSet();

  Ranks(ActorRef<MessagingActor.Command> messaging) {
    this.messaging = messaging;
  }

  void onDeparted(int rank) {
    departed.set(rank);
  }

  /** A rank that is asked about gets watched, until the next sweep. */
  boolean hasDeparted(int rank) {
    if (!departed.get(rank) && !watched.get(rank)) {
      watched.set(rank);
      messaging.tell(new MessagingActor.Watch(rank));
    }
    return departed.get(rank);
  }

  void onSweep() {
    watched.clear();
  }

  void tell(int rank, Notice notice) {
    messaging.tell(new MessagingActor.Tell(rank, notice));
  }

  void tellAll(Group group, Notice notice) {
    for (int member = 0; member < group.size(); member++) {
      if (member != group.rank()) {
        tell(group.worldRank(member), notice);
      }
    }
  }

  /** Tells the members 1, 2, 4, ... ahead, so that news gets round although some of them fail. */
  void gossip(Group group, Notice news, int butRank) {
    for (long ahead = 1; ahead < group.size(); ahead *= 2) {
      int rank = group.worldRank((int) ((group.rank() + ahead) % group.size()));
      if (rank != butRank) {
        tell(rank, news);
      }
    }
  }
}
