package io.roundhouse.examples.nas;

import io.roundhouse.examples.nas.CgSolver.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The CG problem's matrix: a weighted sum of the outer products of random sparse vectors with
 * themselves, one vector for each row, plus a constant on the diagonal.
 */
final class RandomMatrix {
  /** The weights fall geometrically from 1 towards this, which is also added to the diagonal. */
  private static final double LEAST_WEIGHT = 0.1;

  private RandomMatrix() {}

  /** Some rows, each as its entries by column. Any vector may add to them, so all are drawn. */
  static List<SortedMap<Integer, Double>> rows(Problem problem, Range wanted) {
    List<SortedMap<Integer, Double>> rows = new ArrayList<>();
    for (int row = wanted.from(); row < wanted.to(); row++) {
      rows.add(new TreeMap<>(Map.of(row, LEAST_WEIGHT - problem.shift())));
    }
    NasRandom random = new NasRandom(1);
    for (int i = 0; i < problem.order(); i++) {
      Map<Integer, Double> vector = sparseVector(problem, random);
      vector.put(i, 0.5);
      double weight = Math.pow(LEAST_WEIGHT, (double) i / problem.order());
      vector.forEach(
          (row, left) -> {
            if (wanted.contains(row)) {
              Map<Integer, Double> entries = rows.get(row - wanted.from());
              vector.forEach(
                  (column, right) -> entries.merge(column, weight * left * right, Double::sum));
            }
          });
    }
    return rows;
  }

  /** Places are drawn up to a power of two. One that is too large, or taken, is drawn again. */
  private static Map<Integer, Double> sparseVector(Problem problem, NasRandom random) {
    int places = 2 * Integer.highestOneBit(problem.order() - 1);
    Map<Integer, Double> vector = new HashMap<>();
    while (vector.size() < problem.randomEntries()) {
      double value = random.next();
      int place = (int) (places * random.next());
      if (place < problem.order()) {
        vector.putIfAbsent(place, value);
      }
    }
    return vector;
  }
}
