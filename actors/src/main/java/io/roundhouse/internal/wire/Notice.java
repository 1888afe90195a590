package io.roundhouse.internal.wire;

import java.util.BitSet;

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

  /** The fault's rank has failed. */
  record Failed(Fault fault) implements Notice {}

  /** A member's step in an agreement. */
  record Ballot(long context, long number, Stage stage, int member, int flag, BitSet absent)
      implements Notice {
    /** Members vote and accept; their leader proposes and commits. */
    public enum Stage {
      VOTE,
      PROPOSE,
      ACCEPT,
      COMMIT
    }
  }

  /** A stalled rank asks a member what it is doing, and whether it has entered a collective. */
  record Query(long id, int member, long context, long collective) implements Notice {}

  /**
   * The answer to a {@link Query}.
   *
   * @param reports whether this member has asked about the same collective
   * @param waitsIn its longest wait, or nothing
   */
  record Answer(long id, int member, boolean entered, boolean reports, String waitsIn)
      implements Notice {}

  /** The sender will start no more messages. */
  record Closing() implements Notice {}

  /** The sender needs nothing more from the closing rank. */
  record Farewell() implements Notice {}
}
