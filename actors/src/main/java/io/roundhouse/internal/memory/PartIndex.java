package io.roundhouse.internal.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.agrona.collections.IntHashSet;

/**
 * A joined span's parts by the array that they lie in, so that overlaps are found without trying
 * all pairs.
 */
final class PartIndex {
  /** Stands for native memory, and for the arrays that read-only segments hide. */
  private static final Object NO_ARRAY = new Object();

  private record Placed(Span part, boolean isOwn, long start, long end) {
    static Placed of(Span part, boolean isOwn) {
      Span root = Aliasing.root(part);
      long start = Aliasing.address(root, 0);
      return new Placed(part, isOwn, start, start + root.bytes());
    }
  }

  final boolean overlapsItself;
  private final IdentityHashMap<Object, List<Span>> byArray;

  PartIndex(Span[] parts) {
    byArray = new IdentityHashMap<>(parts.length);
    for (Span part : parts) {
      byArray.computeIfAbsent(arrayOf(part), _ -> new ArrayList<>(1)).add(part.held());
    }
    overlapsItself =
        byArray.size() < parts.length
            && byArray.values().stream().anyMatch(group -> anyOverlap(group, List.of()));
  }

  /** A look that is far quicker than an index, and that a matrix's rows nearly always pass. */
  static boolean mayShareAnArray(Span[] parts) {
    IntHashSet hashes = new IntHashSet(2 * parts.length);
    for (Span part : parts) {
      if (!hashes.add(System.identityHashCode(arrayOf(part)))) {
        return true;
      }
    }
    return false;
  }

  boolean overlaps(PartIndex other) {
    for (Object array : other.byArray.keySet()) {
      List<Span> own = byArray.get(array);
      if (own != null && anyOverlap(own, Objects.requireNonNull(other.byArray.get(array)))) {
        return true;
      }
    }
    return false;
  }

  private static Object arrayOf(Span part) {
    Span root = Aliasing.root(part.held());
    return root instanceof Booleans flags
        ? flags.array()
        : Objects.requireNonNullElse(((Contiguous) root).array(), NO_ARRAY);
  }

  /** Between the two lists, or within the first if the second is empty. */
  private static boolean anyOverlap(List<Span> own, List<Span> others) {
    List<Placed> all =
        Stream.concat(
                own.stream().map(it -> Placed.of(it, true)),
                others.stream().map(it -> Placed.of(it, false)))
            .sorted(Comparator.comparingLong(Placed::start))
            .toList();
    for (int i = 0; i < all.size(); i++) {
      Placed first = all.get(i);
      for (int j = i + 1; j < all.size() && all.get(j).start < first.end; j++) {
        Placed second = all.get(j);
        if ((others.isEmpty() || first.isOwn != second.isOwn)
            && Aliasing.overlap(first.part, second.part)) {
          return true;
        }
      }
    }
    return false;
  }
}
