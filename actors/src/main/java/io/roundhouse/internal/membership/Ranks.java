package io.roundhouse.internal.membership;

import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.News;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.BitSet;
import java.util.function.Consumer;

/** The job's ranks as the membership actor knows them, and its way to reach them. */
final class Ranks {
  private final Consumer<LinkActor.Command> links;
  private final BitSet departed = new BitSet();
  private final BitSet mayBeAlive = new BitSet();

  /** The silent ranks that no agreement has left out yet. */
  private final BitSet rivals = new BitSet();

  private final BitSet watched = new BitSet();

  Ranks(Consumer<LinkActor.Command> links) {
    this.links = links;
  }

  /**
   * While there are rivals, this rank may be the one that is cut off. A rank whose end it then sees
   * may have gone on without it first, and so counts like a silent one.
   */
  void onDeparted(int rank, News.How how) {
    if (!departed.get(rank)) {
      departed.set(rank);
      mayBeAlive.set(rank, how == News.How.SILENT || (how == News.How.ENDED && !rivals.isEmpty()));
      rivals.set(rank, how == News.How.SILENT);
    }
  }

  static Fault unreachedBySome(int rank) {
    return Fault.silent(rank, "cannot be reached by some of the others");
  }

  /** For a rank that another has lost to silence. */
  void giveUp(Fault fault) {
    if (!departed.get(fault.rank())) {
      onDeparted(fault.rank(), News.How.SILENT);
      links.accept(new LinkActor.Disconnect(fault.rank(), fault));
    }
  }

  /** This rank is on the side that goes on. */
  void onAgreed(Group group) {
    for (int member = 0; member < group.size() && !rivals.isEmpty(); member++) {
      rivals.clear(group.worldRank(member));
    }
  }

  boolean hasDeparted(int rank) {
    return departed.get(rank);
  }

  boolean mayBeAlive(int rank) {
    return mayBeAlive.get(rank);
  }

  /** Has it watched until the next sweep, and returns whether it has departed instead. */
  boolean watchUnlessDeparted(int rank) {
    if (!departed.get(rank) && !watched.get(rank)) {
      watched.set(rank);
      links.accept(new LinkActor.Watch(rank));
    }
    return departed.get(rank);
  }

  void onSweep() {
    watched.clear();
  }

  void tell(int rank, Notice notice) {
    links.accept(new LinkActor.Tell(rank, notice));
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
