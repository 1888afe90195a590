package io.roundhouse.internal.membership;

import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice.Ballot;
import io.roundhouse.internal.wire.Notice.Ballot.Stage;
import io.roundhouse.internal.wire.NoticeFrame;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Consensus among a communicator's live members, however many fail meanwhile. If the network splits
 * them, at most one side gets a result. Each agreement is a {@link Poll}.
 */
public final class Agreements {
  /** The AND of the votes, and the members that had failed or left. */
  public record Verdict(int flag, BitSet absent) {}

  /**
   * One rank's call. Its number counts the communicator's agreements, of which one runs at a time.
   */
  public record Motion(
      Group group,
      long number,
      int flag,
      String name,
      BooleanSupplier hasOwnLimit,
      Consumer<Verdict> onVerdict,
      Consumer<Fault> onFault) {
    @Override
    public String toString() {
      return name + " on " + group.name();
    }
  }

  private record Key(long context, long number) {}

  private final Ranks ranks;
  private final int maxFrameBytes;
  private final Map<Key, Poll> polls = new LinkedHashMap<>();

  private @Nullable Fault closed;

  Agreements(Ranks ranks, int maxFrameBytes) {
    this.ranks = ranks;
    this.maxFrameBytes = maxFrameBytes;
  }

  void start(Motion motion) {
    Group group = motion.group();
    if (!NoticeFrame.fitsBallot(group.size(), maxFrameBytes)) {
      String reason =
          "the list of the members does not fit into one frame: raise roundhouse.messages.ring-size";
      motion.onFault().accept(Fault.of(Fault.Kind.OTHER, reason));
      return;
    }
    if (closed != null) {
      motion.onFault().accept(closed);
      return;
    }
    Key key = new Key(group.context(), motion.number());
    polls.computeIfAbsent(key, _ -> new Poll(ranks)).start(motion);
    advance(key);
  }

  /** Fails what is pending, and what is started later. */
  void close(Fault fault) {
    Fault first = closed != null ? closed : fault;
    closed = first;
    polls.values().forEach(poll -> poll.fail(first));
    polls.clear();
  }

  /** Call it when a rank has departed, and at each sweep. */
  void advanceAll() {
    List.copyOf(polls.keySet()).forEach(this::advance);
  }

  /** Those that this rank has called and has no result of, oldest first. */
  List<Poll> pending() {
    return polls.values().stream().filter(poll -> poll.pending() != null).toList();
  }

  /** Empty if none is pending. */
  String describeOldest() {
    return pending().stream().findFirst().map(poll -> String.valueOf(poll.pending())).orElse("");
  }

  void onBallot(int peer, Ballot ballot) {
    if (closed != null || ranks.hasDeparted(peer)) {
      return;
    }
    Key key = new Key(ballot.context(), ballot.number());
    Poll poll =
        ballot.stage() == Stage.VOTE
            ? polls.computeIfAbsent(key, _ -> new Poll(ranks))
            : polls.get(key);
    if (poll != null && (poll.hasStarted() || ballot.stage() == Stage.VOTE)) {
      poll.onBallot(ballot);
      advance(key);
    } else if (ballot.stage() != Stage.FORGET) {
      // Only a vote can come before this rank's call, so that is over, and all have its result.
      polls.remove(key);
      ranks.tell(
          peer,
          new Ballot(
              key.context, key.number, Stage.FORGET, Family.NONE, Family.NONE, 0, new BitSet()));
    }
  }

  private void advance(Key key) {
    Poll poll = Objects.requireNonNull(polls.get(key));
    poll.advance();
    if (poll.isForgotten()) {
      polls.remove(key);
    }
  }
}
