import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.IntStream;

/** Draws a legal program from a seed, the same on all ranks, and notes what one rank's calls yield. */
abstract class Script {
  interface Step {
    void run() throws Exception;
  }

  static final Class<?>[] ELEMENTS = {
    byte.class, char.class, short.class, int.class, long.class, float.class, double.class, boolean.class
  };
  static final int ROOM = 400;

  final int rank;
  final int size;
  Random shared;

  private final List<String> lines = new ArrayList<>();
  private Random own;
  private String heading;

  Script(int rank, int size) {
    this.rank = rank;
    this.size = size;
  }

  /** The arguments are the folder for the transcripts, the first seed and the number of seeds. */
  void run(String[] arguments, Map<String, Step> steps) throws IOException {
    int first = Integer.parseInt(arguments[1]);
    for (int seed = first; seed < first + Integer.parseInt(arguments[2]); seed++) {
      for (Map.Entry<String, Step> step : new TreeMap<>(steps).entrySet()) {
        heading = step.getKey() + " " + seed;
        shared = new Random(new SplittableRandom(heading.hashCode()).nextLong());
        own = new Random(shared.nextLong() + 1000L * rank);
        try {
          step.getValue().run();
        } catch (Exception e) {
          throw new AssertionError(heading + " failed on rank " + rank, e);
        }
      }
    }
    Files.write(Path.of(arguments[0], "rank" + rank), lines);
  }

  void note(String what, Object... values) {
    lines.add(heading + " " + what + ": " + Arrays.deepToString(values));
  }

  int draw(int least, int most) {
    return least + shared.nextInt(most - least + 1);
  }

  int[] draws(int count, int least, int most) {
    return IntStream.range(0, count).map(i -> draw(least, most)).toArray();
  }

  boolean[] flags(int count) {
    boolean[] flags = new boolean[count];
    for (int i = 0; i < count; i++) {
      flags[i] = shared.nextBoolean();
    }
    return flags;
  }

  /** So many of the numbers below the bound, in any order. */
  int[] some(int count, int bound) {
    List<Integer> all = new ArrayList<>(IntStream.range(0, bound).boxed().toList());
    Collections.shuffle(all, shared);
    return all.stream().limit(count).mapToInt(Integer::intValue).toArray();
  }

  /** Where blocks of these lengths start, with gaps and in any order. */
  int[] places(int[] lengths) {
    int[] places = new int[lengths.length];
    int next = 0;
    for (int block : some(lengths.length, lengths.length)) {
      places[block] = next + draw(0, 2);
      next = places[block] + lengths[block];
    }
    return places;
  }

  /** Whole numbers of either sign, so that no result depends on the order of a reduction. */
  Object values(Class<?> element, int count) {
    Object array = Array.newInstance(element, count);
    for (int i = 0; i < count; i++) {
      byte value = (byte) (own.nextInt(11) - 5);
      if (element == boolean.class) {
        Array.setBoolean(array, i, value > -2);
      } else if (element == char.class) {
        Array.setChar(array, i, (char) value);
      } else {
        Array.setByte(array, i, value);
      }
    }
    return array;
  }

  static Object head(Object array, int count) {
    Object head = Array.newInstance(array.getClass().componentType(), count);
    System.arraycopy(array, 0, head, 0, count);
    return head;
  }

  /** A digest of all of an array, and its first numbers. */
  static String show(Object array) {
    List<Double> numbers = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      numbers.add(array instanceof boolean[] flags ? (flags[i] ? 1.0 : 0.0) : Array.getDouble(array, i) + 0.0);
    }
    return numbers.hashCode() + " " + numbers.subList(0, Math.min(8, numbers.size()));
  }

  /** A graph as MPI's index and edges, in which each edge has its reverse. */
  int[][] graph(int nodes) {
    boolean[] linked = flags(nodes * nodes);
    int[] index = new int[nodes];
    List<Integer> edges = new ArrayList<>();
    for (int from = 0; from < nodes; from++) {
      for (int to = 0; to < nodes; to++) {
        if (Math.abs(from - to) == 1 || (from != to && linked[Math.min(from, to) * nodes + Math.max(from, to)])) {
          edges.add(to);
        }
      }
      index[from] = edges.size();
    }
    return new int[][] {index, edges.stream().mapToInt(Integer::intValue).toArray()};
  }

  /** A grid of at most all ranks. */
  int[] dimensions() {
    int[] dimensions;
    do {
      dimensions = draws(draw(1, 3), 1, size);
    } while (Arrays.stream(dimensions).reduce(1, (a, b) -> a * b) > size);
    return dimensions;
  }
}
