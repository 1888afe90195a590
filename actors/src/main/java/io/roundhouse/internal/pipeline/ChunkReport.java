package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import org.jspecify.annotations.Nullable;

/** What a rail's actors report of large messages. */
public sealed interface ChunkReport {
  int peer();

  /**
   * A copy actor has staged further chunks of a message.
   *
   * @param advertisedBytes the part of them that went to an advertised slot
   */
  record Filled(
      int peer,
      int rail,
      long message,
      int chunks,
      long bytes,
      long advertisedBytes,
      @Nullable Fault fault)
      implements ChunkReport {}

  /** The peer grants a chunk again, which a closed link may have left behind. */
  record Regranted(int peer, Link link, int rail, Grant grant) implements ChunkReport {}

  /** This link closed too, before the salvaged chunk was staged. */
  record Unfilled(int peer, SalvagedChunk chunk) implements ChunkReport {}

  /** A copy actor reads this send's buffer no more. */
  record Withdrawn(int peer, long message) implements ChunkReport {}

  /** A copy actor writes this receive's buffer no more. */
  record Detached(int peer, long message) implements ChunkReport {}

  /** A receive has taken over the chunk that was started for its advertisement. */
  record Adopted(int peer, long message) implements ChunkReport {}

  /** An arrived chunk is in its receive's buffer, unless there is a fault. */
  record Drained(int peer, Pull pull, @Nullable Fault fault) implements ChunkReport {
    public static final Fault REFUSED = Fault.of(Fault.Kind.OTHER, "the matching send has failed");

    public Drained(Pull pull, @Nullable Fault fault) {
      this(pull.link().peer(), pull, fault);
    }
  }

  /** A link closed before the chunk came. If it was granted, the peer may have staged it. */
  record Unpulled(int peer, Pull pull, boolean granted) implements ChunkReport {
    public Unpulled(Pull pull, boolean granted) {
      this(pull.link().peer(), pull, granted);
    }
  }
}
