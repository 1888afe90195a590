package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Data that is cut into consecutive blocks, one for each rank or neighbour. */
interface Blocks {
  /** Where a block starts, and so where the one before it ends. */
  long offset(int index);

  static Blocks sent(Shape shape) {
    return of(shape.sends(), shape.count());
  }

  static Blocks received(Shape shape) {
    return of(shape.receives(), shape.count());
  }

  private static Blocks of(Counts counts, long each) {
    return counts.size() > 0 ? counts::offset : index -> index * each;
  }

  default Stretch get(int index) {
    return run(index, index + 1);
  }

  /** The blocks from {@code first} up to, but without, {@code end}. */
  default Stretch run(int first, int end) {
    return new Stretch(offset(first), offset(end) - offset(first));
  }

  /** The places of some ranks' blocks, joined where the ranks are consecutive. */
  default List<Range> runsInOutput(List<Integer> ranks) {
    var runs = new ArrayList<Range>();
    int first = 0;
    for (int end = 1; end <= ranks.size(); end++) {
      if (end == ranks.size() || ranks.get(end) != ranks.get(end - 1) + 1) {
        runs.add(run(ranks.get(first), ranks.get(end - 1) + 1).in(Region.OUTPUT));
        first = end;
      }
    }
    return runs;
  }

  /** The length of the longest of the first {@code size} blocks. */
  default long longest(int size) {
    return IntStream.range(0, size).mapToLong(index -> get(index).count()).max().orElse(0);
  }

  /** So many blocks of {@code size} from {@code first} on: two spans where they wrap around. */
  default List<Stretch> wrapping(int first, int count, int size) {
    return count <= size - first
        ? List.of(run(first, first + count))
        : List.of(run(first, size), run(0, count - (size - first)));
  }
}
