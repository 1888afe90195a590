package io.roundhouse.internal.membership;

import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice.Ballot;
import io.roundhouse.internal.wire.Notice.Ballot.Stage;
import io.roundhouse.internal.wire.NoticeFrame;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Consensus among a communicator's live members, however many fail meanwhile. The lowest live one
 * leads: it collects the votes, proposes a verdict, and commits once every live member holds that.
 * So if any member has finished, the next leader holds the same verdict, and proposes it again.
 */
public final class Agreements {
  /** The AND of the votes, and the members that had failed or left. */
  public record Verdict(int flag, BitSet absent) {}

  /**
   * One rank's call. Its number counts the communicator's agreements, of which one runs at a time.
   */
  public record Motion(Group group, long number, int flag, String name, Outcome<Verdict> outcome) {
    @Override
    public String toString() {
      return name + " on " + group.name();
    }
  }

  private record Key(long context, long number) {}

  private static final class Poll {
    final BitSet voted = new BitSet();
    final BitSet accepted = new BitSet();
    int flag = ~0;
    @Nullable Verdict proposal;
    int proposer = -1;
    int votedFor = -1;
    boolean committed;
    int member;
  }

  private final Ranks ranks;
  private final int maxFrameBytes;
  private final Map<Key, Poll> polls = new HashMap<>();
  private final Map<Key, Motion> pending = new LinkedHashMap<>();

  private @Nullable Fault closed;

  Agreements(Ranks ranks, int maxFrameBytes) {
    this.ranks = ranks;
    this.maxFrameBytes = maxFrameBytes;
  }

  void start(Motion motion) {
    Group group = motion.group();
    if (!NoticeFrame.fitsBallot(group.size(), maxFrameBytes)) {
      String reason = "so many ranks need a larger roundhouse.messages.ring-size";
      motion.outcome().fail(Fault.of(Fault.Kind.OTHER, reason), motion.toString());
      return;
    }
    Key key = new Key(group.context(), motion.number());
    Poll poll = poll(key);
    poll.member = group.rank();
    poll.flag &= motion.flag();
    pending.put(key, motion);
    advance(key);
  }

  /** Fails what is pending, and what is started later. */
  void close(Fault fault) {
    closed = closed != null ? closed : fault;
    advanceAll();
  }

  /** Call it when a rank has departed, and at each sweep. */
  void advanceAll() {
    List.copyOf(pending.keySet()).forEach(this::advance);
  }

  /** Empty if none is pending. */
  String describeOldest() {
    return pending.isEmpty() ? "" : pending.values().iterator().next().toString();
  }

  void onBallot(int peer, Ballot ballot) {
    Key key = new Key(ballot.context(), ballot.number());
    Poll poll = poll(key);
    Verdict verdict = new Verdict(ballot.flag(), ballot.absent());
    switch (ballot.stage()) {
      case VOTE -> {
        poll.voted.set(ballot.member());
        poll.flag &= ballot.flag();
        if (poll.committed && poll.proposal != null) {
          ranks.tell(peer, ballot(key, poll, Stage.COMMIT, poll.proposal));
        }
      }
      case PROPOSE -> {
        if (ballot.member() >= poll.proposer) {
          poll.proposer = ballot.member();
          poll.proposal = verdict;
          ranks.tell(peer, ballot(key, poll, Stage.ACCEPT, verdict));
        }
      }
      case ACCEPT -> poll.accepted.set(ballot.member());
      case COMMIT -> {
        passOn(key, poll, verdict);
        commit(key, poll, verdict);
      }
    }
    advance(key);
  }

  private Poll poll(Key key) {
    return polls.computeIfAbsent(key, _ -> new Poll());
  }

  private void advance(Key key) {
    Motion motion = pending.get(key);
    if (motion == null) {
      return;
    }

    if (closed != null) {
      pending.remove(key);
      motion.outcome().fail(closed, motion.toString());
      return;
    }
    Group group = motion.group();
    Poll poll = poll(key);
    int leader = 0;
    while (leader < group.rank() && hasDeparted(group, leader)) {
      leader++;
    }
    if (leader == group.rank()) {
      lead(key, poll, group);
    } else if (poll.votedFor != leader) {
      poll.votedFor = leader;
      ranks.tell(
          group.worldRank(leader),
          ballot(key, poll, Stage.VOTE, new Verdict(motion.flag(), new BitSet())));
    }
  }

  private void lead(Key key, Poll poll, Group group) {
    Verdict proposal = poll.proposal;
    if (proposal == null) {
      if (!hasHeardAll(group, poll.voted)) {
        return;
      }
      proposal = poll.proposal = new Verdict(poll.flag, absent(group));
    }
    if (poll.proposer != group.rank()) {
      poll.proposer = group.rank();
      ranks.tellAll(group, ballot(key, poll, Stage.PROPOSE, proposal));
    }
    if (hasHeardAll(group, poll.accepted)) {
      ranks.tellAll(group, ballot(key, poll, Stage.COMMIT, proposal));
      commit(key, poll, proposal);
    }
  }

  /** Members that have turned to this rank may have missed the commit of a leader that died. */
  private void passOn(Key key, Poll poll, Verdict verdict) {
    Motion motion = pending.get(key);
    if (motion != null) {
      Ballot commit = ballot(key, poll, Stage.COMMIT, verdict);
      poll.voted.stream().forEach(member -> ranks.tell(motion.group().worldRank(member), commit));
    }
  }

  /** The poll is kept for members that ask late. All are past the one before by now. */
  private void commit(Key key, Poll poll, Verdict verdict) {
    Motion motion = pending.remove(key);
    if (motion != null) {
      poll.committed = true;
      poll.proposal = verdict;
      polls.remove(new Key(key.context(), key.number() - 1));
      motion.outcome().succeed(verdict);
    }
  }

  /** It looks at every member, so that the failures of all are noticed side by side. */
  private boolean hasHeardAll(Group group, BitSet heard) {
    boolean all = true;
    for (int member = 0; member < group.size(); member++) {
      all &= member == group.rank() || heard.get(member) || hasDeparted(group, member);
    }
    return all;
  }

  private BitSet absent(Group group) {
    BitSet absent = new BitSet();
    for (int member = 0; member < group.size(); member++) {
      absent.set(member, member != group.rank() && hasDeparted(group, member));
    }
    return absent;
  }

  /** A member that is asked about gets watched. */
  private boolean hasDeparted(Group group, int member) {
    return ranks.hasDeparted(group.worldRank(member));
  }

  private static Ballot ballot(Key key, Poll poll, Stage stage, Verdict verdict) {
    return new Ballot(
        key.context(), key.number(), stage, poll.member, verdict.flag(), verdict.absent());
  }
}
