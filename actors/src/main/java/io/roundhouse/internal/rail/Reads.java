package io.roundhouse.internal.rail;

import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.Slot;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of zero-copy messages that a link's device fetches, in the order in which they end.
 */
final class Reads {
  /** Without a slot, it goes straight into the receive's registered memory. */
  record Read(Pull pull, @Nullable Slot slot) {}

  private final Link link;
  private final ArrayDeque<Read> unposted = new ArrayDeque<>(0);
  private final ArrayDeque<Read> posted = new ArrayDeque<>(0);

  Reads(Link link) {
    this.link = link;
  }

  void add(Pull pull, @Nullable Slot slot) {
    unposted.addLast(new Read(pull, slot));
    postWaiting();
  }

  void postWaiting() {
    while (!unposted.isEmpty() && tryPost(unposted.getFirst())) {
      posted.addLast(unposted.removeFirst());
    }
  }

  Read takeFinished() {
    return posted.removeFirst();
  }

  /** The pulls that a closed link leaves undone, but for those that hold a slot. */
  List<Pull> direct() {
    return Stream.concat(posted.stream(), unposted.stream())
        .filter(read -> read.slot() == null)
        .map(Read::pull)
        .toList();
  }

  private boolean tryPost(Read read) {
    Pull pull = read.pull();
    RemoteReads.Posted device = (RemoteReads.Posted) Objects.requireNonNull(link.reads());
    Pull.Read from = Objects.requireNonNull(pull.read());
    if (read.slot() != null) {
      return device.readIntoSlot(from.address(), from.key(), pull.length(), read.slot());
    }
    return device.readInto(
        from.address(),
        from.key(),
        pull.length(),
        Objects.requireNonNull(from.target()),
        from.targetOffset());
  }
}
