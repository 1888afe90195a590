package io.roundhouse.examples.heat;

import io.roundhouse.Buffer;
import io.roundhouse.HaloPlan.Stencil;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.toolkit.Domain;
import java.util.Arrays;

/** One rank's part of the plate. At the plate's edge, its ghosts stay cold. */
final class Tile {
  private static final double DIFFUSION = 0.2;

  double[] cells;
  private double[] spare;
  private double change;
  private final Domain domain;

  Tile(Domain domain, Plate plate) {
    this.domain = domain;
    cells = new double[domain.length()];
    Arrays.fill(cells, Plate.COLD);
    domain.forEachCell((at, i) -> cells[i] = plate.temperature(at[1], at[0]));
    spare = cells.clone();
  }

  /** Computes the core while the ghosts travel, and returns the most that a cell changed. */
  double step(Exchange exchange) {
    change = 0;
    Request<?> ghosts = exchange.start(() -> domain.exchange(Buffer.of(cells), Stencil.STAR));
    domain.forEachRow(domain.core(), this::diffuse);
    ghosts.join();
    domain.shell().forEach(box -> domain.forEachRow(box, this::diffuse));
    double[] previous = cells;
    cells = spare;
    spare = previous;
    return change;
  }

  /** Measures each row while it is still in the cache, which a pass of its own could not. */
  private void diffuse(int from, int to) {
    int stride = domain.stride(0);
    for (int i = from; i < to; i++) {
      double around = cells[i - 1] + cells[i + 1] + cells[i - stride] + cells[i + stride];
      spare[i] = cells[i] + DIFFUSION * (around - 4 * cells[i]);
    }
    double largest = change;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, Math.abs(cells[i] - spare[i]));
    }
    change = largest;
  }

  /** The XOR of a hash of each cell's place and bits, so the cut of the plate does not matter. */
  long checksum(int width) {
    long[] sum = {0};
    domain.forEachCell(
        (at, i) ->
            sum[0] ^= mix(mix(at[0] * width + at[1] + 1) + Double.doubleToLongBits(cells[i])));
    return domain.grid().allreduce(sum[0], Reduction.XOR).join();
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long bits) {
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
