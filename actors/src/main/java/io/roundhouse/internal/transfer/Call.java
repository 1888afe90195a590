package io.roundhouse.internal.transfer;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import org.jspecify.annotations.Nullable;

/** The collective call that a transfer is part of. */
public interface Call {
  /** A call's number has its series above so many bits of count. */
  int COUNT_BITS = 40;

  long COUNT_MASK = (1L << COUNT_BITS) - 1;

  Signature signature();

  /** Such as "allreduce". */
  String name();

  /** Such as "allreduce #7 on world". */
  default String describe(long sequence, Group group) {
    return "%s #%d on %s".formatted(name(), (sequence & COUNT_MASK) + 1, group.name());
  }

  /** Says what this rank and the peer each called. */
  String describeMismatch(int peer, Signature theirs);

  /** Null if a peer's call agrees with this one. */
  default @Nullable Fault mismatchWith(int peer, Signature theirs) {
    return signature().agreesWith(theirs)
        ? null
        : Fault.of(Fault.Kind.MISMATCH, describeMismatch(peer, theirs));
  }
}
