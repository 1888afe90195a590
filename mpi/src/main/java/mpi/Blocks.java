package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collective's buffer with a block for each rank or neighbour.
 *
 * @param whole all blocks as one region, if they lie end to end
 */
record Blocks(int size, IntFunction<Region> block, @Nullable Region whole) {
  static Blocks equal(Region first, int size) {
    return new Blocks(
        size,
        index -> first.block(index * first.count, first.count),
        first.block(0, first.count * size));
  }

  /** The arrays may be longer than needed. */
  static Blocks of(
      Region origin, int @Nullable [] counts, int @Nullable [] displacements, int size) {
    int[] lengths = firstOf("counts", counts, size);
    int[] starts = firstOf("displacements", displacements, size);
    List<Region> blocks =
        IntStream.range(0, size).mapToObj(i -> origin.block(starts[i], lengths[i])).toList();
    boolean adjacent =
        size > 0
            && IntStream.range(1, size).allMatch(i -> starts[i] == starts[i - 1] + lengths[i - 1]);
    return new Blocks(
        size,
        blocks::get,
        adjacent ? origin.block(starts[0], Arrays.stream(lengths).asLongStream().sum()) : null);
  }

  /** Each block has its own type, and the displacements are in bytes. */
  static Blocks ofTypes(
      @Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types, int size) {
    int[] lengths = firstOf("counts", counts, size);
    int[] starts = firstOf("displacements", displacements, size);
    requireLength("datatypes", types.length, size);
    List<Region> blocks =
        IntStream.range(0, size)
            .mapToObj(
                i ->
                    new Region(
                        Memory.of(buffer, Datatype.require(types[i]).layout().kind())
                            .from(starts[i]),
                        lengths[i],
                        types[i]))
            .toList();
    return new Blocks(size, blocks::get, null);
  }

  static int[] firstOf(String name, int @Nullable [] values, int size) {
    if (values == null) {
      throw new MPIException(MPI.ERR_ARG, "The array of " + name + " is null");
    }
    requireLength(name, values.length, size);
    return Arrays.copyOf(values, size);
  }

  Region get(int index) {
    return block.apply(index);
  }

  Stream<Region> stream() {
    return IntStream.range(0, size).mapToObj(block);
  }

  long[] elements() {
    return stream().mapToLong(Region::elements).toArray();
  }

  boolean overlaps(Region other) {
    return whole != null ? whole.overlaps(other) : stream().anyMatch(other::overlaps);
  }

  static void requireLength(String name, int length, int size) {
    if (length < size) {
      throw new MPIException(
          MPI.ERR_ARG, "There must be %d %s, not %d".formatted(size, name, length));
    }
  }
}
