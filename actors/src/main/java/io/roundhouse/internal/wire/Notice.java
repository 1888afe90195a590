package io.roundhouse.internal.wire;

import java.util.BitSet;
import java.util.List;

/** Control traffic between two ranks. It needs no credit, so it never stalls. */
public sealed interface Notice {
  /** The envelopes and eager bytes of one traffic class that have been received so far. */
  record Credit(boolean collective, long envelopes, long bytes) implements Notice {}

  /** No more of this message will be asked for or read: its receive has failed, or has read it. */
  record Done(long message) implements Notice {}

  /** This message has its receive, though no chunk of it can be granted yet. */
  record Matched(long message) implements Notice {}

  /** The chunk that the sender started for an advertised receive counts. */
  record Adopted(long message) implements Notice {}

  /** An advertised receive has ended without a message. */
  record Retract(Topic topic) implements Notice {}

  /** The sender will not use the advertisement on this topic. */
  record Retracted(Topic topic) implements Notice {}

  /** No receive will ever take this message. */
  record Reject(long message, Fault fault) implements Notice {}

  /** The sender's time for this message is over. If no receive has matched it, it is rejected. */
  record Unsend(long context, long message, Fault fault) implements Notice {}

  /** Asks whether the receiver hears the sender, or says that it does. */
  record Hail(boolean isAnswer) implements Notice {}

  /** One collective has failed, or with {@link #EVERYTHING}, the whole communicator. */
  record Revoke(long context, long collective, Fault fault) implements Notice {
    public static final long EVERYTHING = -1;
  }

  /** The sender has been waiting in this collective, and asks whether the calls agree. */
  record Inquiry(long context, long collective, int source, Signature signature)
      implements Notice {}

  /** The sender has closed a link on this rail of the receiver's, having got so many chunks. */
  record LinkLost(int rail, long epoch, long chunksArrived) implements Notice {}

  /** A step in setting up a link on another rail. */
  record Negotiation(LinkSetup setup) implements Notice {}

  /** Some pair of ranks uses its reserve transport. Rank 0 is to log the first such warning. */
  record FellBack(String warning) implements Notice {}

  /** The fault's rank has failed. A verdict rests on more than the sender's own links. */
  record Failed(boolean isVerdict, Fault fault) implements Notice {}

  /**
   * A member's step in an agreement.
   *
   * @param proposer the leader whose proposal this is about
   * @param lost two bits for each member: whether it is absent, and whether it was lost to silence
   */
  record Ballot(
      long context, long number, Stage stage, int member, int proposer, int flag, BitSet lost)
      implements Notice {
    /** In their order. Votes, acceptances and finishes go up the tree, and the others down. */
    public enum Stage {
      VOTE,
      PROPOSE,
      ACCEPT,
      COMMIT,
      /** In place of a commit: the members that took part are no majority. */
      OUTVOTED,
      FINISH,
      FORGET
    }
  }

  /** A stalled rank asks what another is doing, and whether it has entered a collective. */
  record Query(long id, int asker, long context, long collective) implements Notice {
    public static final long NO_COLLECTIVE = -1;
  }

  /**
   * The answer to a {@link Query}, which goes back the way that the query came.
   *
   * @param reports whether this rank has asked about the same collective
   * @param waitsIn its longest wait, or nothing
   */
  record Answer(long id, int asker, int rank, State state, boolean reports, String waitsIn)
      implements Notice {
    /** How the rank stands to the operation that is asked about. */
    public enum State {
      ENTERED,
      NOT_ENTERED,
      /** It waits in a large send that no receive has matched. */
      SENDS_FIRST,
      LEFT
    }
  }

  /** A revocation, a query or an abort for the receiver, which is to pass it on to these ranks. */
  record Relay(long id, BitSet ranks, Notice notice) implements Notice {}

  /** The receiver of a {@link Relay} has passed it on. */
  record Relayed(long id) implements Notice {}

  /**
   * The answer to {@link Done} for a revocable lease: whether the data stayed as it was until then.
   */
  record Returned(long message, boolean intact) implements Notice {}

  /** A rank ends the whole job. Without a cause, the processes exit too. */
  record Aborted(int rank, int exitCode, String cause) implements Notice {
    public boolean exits() {
      return cause.isEmpty();
    }

    public Fault fault() {
      return new Fault(
          Fault.Kind.OTHER,
          rank,
          exits()
              ? "rank %d has aborted the job with exit code %d".formatted(rank, exitCode)
              : "rank %d has failed the job: %s".formatted(rank, cause),
          null);
    }
  }

  /**
   * The sender's panel for a communicator's board. Each of the team, by world rank, says this once.
   */
  record PanelOffer(long context, long address, List<Integer> team) implements Notice {
    /** In place of an address: there is to be no board. */
    public static final long REFUSED = -1;
  }

  /** The sender takes no more steps on this communicator's board, and reads no panel of it. */
  record LeftBoard(long context) implements Notice {}

  /** The sender will start no more messages. */
  record Closing() implements Notice {}

  /** The sender needs nothing more from the closing rank. */
  record Farewell() implements Notice {}
}
