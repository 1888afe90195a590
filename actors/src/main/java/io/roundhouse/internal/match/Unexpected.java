package io.roundhouse.internal.match;

import org.jspecify.annotations.Nullable;

/** A message that arrived before its receive. */
public abstract class Unexpected extends Entry {
  /** The same message under a wildcard key. */
  static final class Alias extends Entry {
    final Unexpected message;
    final @Nullable Alias sibling;

    Alias(Unexpected message, int wildcards) {
      super(
          message.context,
          Wildcards.source(wildcards, message.member),
          Wildcards.tag(wildcards, message.tag));
      this.message = message;
      sibling = message.aliases;
    }
  }

  @Nullable Alias aliases;

  protected Unexpected(long context, int source, long tag) {
    super(context, source, tag);
  }
}
