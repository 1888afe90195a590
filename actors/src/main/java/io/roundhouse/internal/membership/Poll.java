package io.roundhouse.internal.membership;

import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice.Ballot;
import io.roundhouse.internal.wire.Notice.Ballot.Stage;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in one agreement. Votes go up the {@link Family} tree, the leader's proposal
 * goes down, and once all have accepted it, so does the decision. A last trip up and down lets all
 * forget it.
 *
 * <p>A member that gets a new parent repeats what it knows. So if any member has decided, the next
 * leader learns of that proposal before it makes one, and proposes the same.
 */
final class Poll {
  private final Ranks ranks;
  private final Absences absences = new Absences();
  private final BitSet voted = new BitSet();
  private final BitSet finished = new BitSet();

  /** By member, the proposer whose proposal it has accepted. */
  private final Map<Integer, Integer> accepted = new HashMap<>();

  /** By member, what it has been told, or has told this one, since the last proposal. */
  private final Map<Integer, Set<Stage>> exchanged = new HashMap<>();

  private int flag = ~0;
  private Agreements.@Nullable Motion motion;
  private @Nullable Ballot proposal;
  private @Nullable Ballot decision;
  private boolean reported;
  private boolean forgotten;
  private List<Integer> awaited = List.of();
  private @Nullable Long pendingSinceNanos;
  private boolean stallLogged;

  Poll(Ranks ranks) {
    this.ranks = ranks;
  }

  void start(Agreements.Motion own) {
    motion = own;
    flag &= own.flag();
  }

  /** Null unless this member has called it, and has no result yet. */
  Agreements.@Nullable Motion pending() {
    return reported ? null : motion;
  }

  /** The members that it last waited for. */
  List<Integer> awaited() {
    return awaited;
  }

  /** For how long sweeps have found it pending. */
  long waitedAt(long now) {
    if (pendingSinceNanos == null) {
      pendingSinceNanos = now;
    }
    return now - pendingSinceNanos;
  }

  /** Returns true once. */
  boolean isNewStall() {
    boolean isNew = !stallLogged;
    stallLogged = true;
    return isNew;
  }

  boolean isForgotten() {
    return forgotten;
  }

  /** This member's vote still counts, and it still passes on the others'. */
  void fail(Fault fault) {
    Agreements.Motion own = pending();
    if (own != null) {
      reported = true;
      own.onFault().accept(fault);
    }
  }

  void onBallot(Ballot ballot) {
    switch (ballot.stage()) {
      case VOTE -> {
        voted.set(ballot.member());
        flag &= ballot.flag();
        absences.addAll(ballot.lost());
      }
      case PROPOSE -> {
        if (proposal == null || ballot.proposer() > proposal.proposer()) {
          adopt(ballot);
        }
      }
      case ACCEPT -> {
        accepted.put(ballot.member(), ballot.proposer());
        absences.addAll(ballot.lost());
      }
      case COMMIT, OUTVOTED -> {
        decide(ballot);
        isNews(ballot.member(), ballot.stage());
      }
      case FINISH -> finished.set(ballot.member());
      case FORGET -> {
        forgotten = true;
        isNews(ballot.member(), Stage.FORGET);
      }
    }
    if (decision != null && ballot.stage().compareTo(Stage.COMMIT) < 0) {
      tell(ballot.member(), restated(decision, decision.stage()));
    }
  }

  /** Does all that can be done now. It is harmless at any time. */
  void advance() {
    if (motion == null) {
      return;
    }
    Group group = motion.group();
    Family family =
        Family.of(
            group.rank(),
            group.size(),
            member -> ranks.watchUnlessDeparted(group.worldRank(member)));
    if (decision == null && !forgotten) {
      seekDecision(family);
    }
    if (decision != null && !forgotten) {
      spreadDecision(family, decision);
    }
    if (forgotten) {
      fail(Fault.silent(group.ownWorldRank(), "has been declared failed by the others"));
      tellFamily(family, ballot(Stage.FORGET, Family.NONE, 0, new BitSet()));
    }
  }

  private void seekDecision(Family family) {
    if (!hasHeard(family, voted::get)) {
      return;
    }
    int self = group().rank();
    if (family.parent() != Family.NONE) {
      if (proposal != null && !exchanged.containsKey(family.parent())) {
        tell(family.parent(), restated(proposal, Stage.PROPOSE));
      }
      tellOnce(family.parent(), Stage.VOTE, Family.NONE, flag);
    } else if (proposal == null) {
      adopt(ballot(Stage.PROPOSE, self, flag, absences()));
    } else if (proposal.proposer() < self) {
      adopt(ballot(Stage.PROPOSE, self, proposal.flag(), proposal.lost()));
    }
    Ballot held = proposal;
    if (held == null) {
      return;
    }
    family.children().forEach(child -> tell(child, restated(held, Stage.PROPOSE)));
    if (!hasHeard(family, child -> accepted.getOrDefault(child, Family.NONE) == held.proposer())) {
      return;
    }
    if (family.parent() != Family.NONE) {
      tellOnce(family.parent(), Stage.ACCEPT, held.proposer(), 0);
    } else if (Absences.of(absences()).leavesQuorumOf(group().size())) {
      decide(restated(held, Stage.COMMIT));
    } else {
      decide(ballot(Stage.OUTVOTED, self, 0, absences()));
    }
  }

  private void spreadDecision(Family family, Ballot decided) {
    tellFamily(family, restated(decided, decided.stage()));
    if (hasHeard(family, finished::get)) {
      if (family.parent() == Family.NONE) {
        forgotten = true;
      } else {
        tell(family.parent(), ballot(Stage.FINISH, Family.NONE, 0, new BitSet()));
      }
    }
  }

  /**
   * From now on this member takes no part in a rival team with those that the proposal leaves out.
   */
  private void adopt(Ballot proposed) {
    proposal = proposed;
    absences.addAll(proposed.lost());
    exchanged.values().forEach(stages -> stages.removeAll(List.of(Stage.PROPOSE, Stage.ACCEPT)));
    Absences.of(proposed.lost()).silent().stream()
        .filter(member -> member != group().rank())
        .forEach(member -> ranks.giveUp(Ranks.unreachedBySome(group().worldRank(member))));
  }

  private void decide(Ballot decided) {
    if (decision != null) {
      return;
    }
    decision = decided;
    Absences lost = Absences.of(decided.lost());
    Agreements.Motion own = pending();
    if (decided.stage() == Stage.OUTVOTED) {
      fail(outvoted(lost));
    } else if (lost.all().get(group().rank())) {
      fail(Fault.silent(group().ownWorldRank(), "has been declared failed by the others"));
    } else if (own != null) {
      reported = true;
      ranks.onAgreed(group());
      own.onVerdict().accept(new Agreements.Verdict(decided.flag(), lost.all()));
    }
  }

  private Fault outvoted(Absences lost) {
    BitSet silent = lost.silent();
    return Fault.silent(
        group().worldRank(silent.nextSetBit(0)),
        "cannot be reached, and neither can %d other member(s). They may be alive and go on by themselves, and the %d that this rank can reach are not a majority"
            .formatted(silent.cardinality() - 1, group().size() - lost.all().cardinality()));
  }

  private boolean hasHeard(Family family, IntPredicate heard) {
    awaited = family.children().stream().filter(child -> !heard.test(child)).toList();
    boolean all = awaited.isEmpty();
    awaited = all ? List.of(family.parent()) : awaited;
    return all;
  }

  private BitSet absences() {
    Group group = group();
    for (int member = 0; member < group.size(); member++) {
      if (ranks.hasDeparted(group.worldRank(member))) {
        absences.add(member, ranks.mayBeAlive(group.worldRank(member)));
      }
    }
    return absences.toBits();
  }

  private void tellFamily(Family family, Ballot ballot) {
    family.children().forEach(child -> tell(child, ballot));
    if (family.parent() != Family.NONE) {
      tell(family.parent(), ballot);
    }
  }

  private void tellOnce(int member, Stage stage, int proposer, int value) {
    if (isNews(member, stage)) {
      ranks.tell(group().worldRank(member), ballot(stage, proposer, value, absences()));
    }
  }

  private void tell(int member, Ballot ballot) {
    if (isNews(member, ballot.stage())) {
      ranks.tell(group().worldRank(member), ballot);
    }
  }

  private boolean isNews(int member, Stage stage) {
    return exchanged.computeIfAbsent(member, _ -> EnumSet.noneOf(Stage.class)).add(stage);
  }

  private Ballot restated(Ballot original, Stage stage) {
    return ballot(stage, original.proposer(), original.flag(), original.lost());
  }

  private Ballot ballot(Stage stage, int proposer, int value, BitSet lost) {
    return new Ballot(
        group().context(),
        Objects.requireNonNull(motion).number(),
        stage,
        group().rank(),
        proposer,
        value,
        lost);
  }

  private Group group() {
    return Objects.requireNonNull(motion).group();
  }

  boolean hasStarted() {
    return motion != null;
  }
}
