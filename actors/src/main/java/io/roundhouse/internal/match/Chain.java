package io.roundhouse.internal.match;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A doubly linked list, oldest first. The links are in the nodes, so adding allocates nothing. */
@SuppressWarnings("unchecked") // Only add() links nodes.
public class Chain<N extends Chain.Node> {
  /** It is in at most one chain at a time. */
  public static class Node {
    @Nullable Node older;
    @Nullable Node newer;
  }

  private @Nullable Node oldest;
  private @Nullable Node newest;
  private int size;

  public final int size() {
    return size;
  }

  public final boolean isEmpty() {
    return size == 0;
  }

  public final @Nullable N first() {
    return (N) oldest;
  }

  public final @Nullable N after(N node) {
    return (N) node.newer;
  }

  public final void add(N node) {
    Node last = newest;
    if (last == null) {
      oldest = node;
    } else {
      node.older = last;
      last.newer = node;
    }
    newest = node;
    size++;
  }

  public void remove(N node) {
    Node older = node.older;
    Node newer = node.newer;
    if (older == null) {
      oldest = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      newest = older;
    } else {
      newer.older = older;
    }
    node.older = null;
    node.newer = null;
    size--;
  }

  /** For a node that is in no other chain. */
  @SuppressWarnings("ReferenceEquality")
  public final boolean contains(N node) {
    return node.older != null || node == oldest;
  }

  /** The chain must not change meanwhile. */
  @SuppressWarnings("NullAway") // The stream ends at the null.
  public final Stream<N> stream() {
    return Stream.iterate(first(), Objects::nonNull, this::after);
  }

  /** The first of the newest nodes that all pass a test. It costs only as much as there are. */
  public final @Nullable N firstOfNewest(Predicate<? super N> test) {
    Node first = null;
    for (Node node = newest; node != null && test.test((N) node); node = node.older) {
      first = node;
    }
    return (N) first;
  }
}
