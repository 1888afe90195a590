package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Signature;

/** The collective call that a transfer is part of. */
public interface Call {
  Signature signature();

  /** Such as "allreduce". */
  String name();

  /** Says what this rank and the peer each called. */
  String describeMismatch(int peer, Signature theirs);
}
