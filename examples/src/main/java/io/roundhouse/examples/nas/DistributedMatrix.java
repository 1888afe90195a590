package io.roundhouse.examples.nas;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.CgSolver.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One rank's rows of the matrix, in two parts: the columns that meet its own piece of a vector, and
 * those that meet the other ranks' pieces.
 */
final class DistributedMatrix {
  private final Communicator world;
  private final Exchange exchange;
  private final Range own;
  private final long[] counts;
  private final SparseRows local;
  private final SparseRows remote;
  private final double[] wholeVector;

  DistributedMatrix(Communicator world, Exchange exchange, Problem problem) {
    this.world = world;
    this.exchange = exchange;
    Range all = Range.upTo(problem.order());
    int ranks = world.size();
    own = all.part(world.rank(), ranks);
    counts = IntStream.range(0, ranks).mapToLong(rank -> all.part(rank, ranks).size()).toArray();
    List<SortedMap<Integer, Double>> rows = RandomMatrix.rows(problem, own);
    local = new SparseRows(rows, own::contains, own.from());
    remote = new SparseRows(rows, column -> !own.contains(column), 0);
    wholeVector = new double[problem.order()];
  }

  int ownRows() {
    return own.size();
  }

  /** The local columns need no other rank, so they are multiplied while the pieces travel. */
  void multiply(double[] piece, double[] product) {
    Request<Void> gathered =
        exchange.start(() -> world.allgatherv(Buffer.of(piece), Buffer.of(wholeVector), counts));
    Arrays.fill(product, 0);
    local.addProduct(piece, product);
    gathered.join();
    remote.addProduct(wholeVector, product);
  }

  /** Compressed rows: those of row r are the entries from {@code starts[r]} to the next start. */
  private static final class SparseRows {
    private final int[] starts;
    private final int[] columns;
    private final double[] values;

    /** Takes the wanted columns, and numbers them from {@code firstColumn}. */
    SparseRows(List<SortedMap<Integer, Double>> rows, IntPredicate wanted, int firstColumn) {
      long entries =
          rows.stream().flatMap(row -> row.keySet().stream()).filter(wanted::test).count();
      starts = new int[rows.size() + 1];
      columns = new int[Math.toIntExact(entries)];
      values = new double[columns.length];
      int next = 0;
      for (int row = 0; row < rows.size(); row++) {
        for (Map.Entry<Integer, Double> entry : rows.get(row).entrySet()) {
          if (wanted.test(entry.getKey())) {
            columns[next] = entry.getKey() - firstColumn;
            values[next++] = entry.getValue();
          }
        }
        starts[row + 1] = next;
      }
    }

    void addProduct(double[] vector, double[] product) {
      for (int row = 0; row < product.length; row++) {
        double sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
          sum += values[entry] * vector[columns[entry]];
        }
        product[row] += sum;
      }
    }
  }
}
