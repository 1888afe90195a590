package io.roundhouse.examples.wave;

import static io.roundhouse.examples.wave.Stencil.REACH;

import io.roundhouse.Buffer;
import io.roundhouse.CartesianCommunicator;
import io.roundhouse.HaloPlan;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** One rank's part of the cube, inside a halo that is as wide as the stencil reaches. */
final class Block {
  /** The displacement at the start, at a point whose coordinates run from 0 to 1. */
  interface Shape {
    double at(double x, double y, double z);
  }

  /** The cells of one rank along one axis. */
  private record Range(int first, int length) {
    static Range of(CartesianCommunicator grid, int axis, int size) {
      int parts = grid.dimensions()[axis];
      int part = grid.coordinates()[axis];
      int first = part * size / parts;
      return new Range(first, (part + 1) * size / parts - first);
    }

    int end() {
      return first + length;
    }

    int withHalo() {
      return length + 2 * REACH;
    }

    /** The cells that are out of the halo's reach. There may be none. */
    Range core() {
      return new Range(first + REACH, Math.max(0, length - 2 * REACH));
    }

    boolean contains(int cell) {
      return cell >= first && cell < end();
    }
  }

  private final CartesianCommunicator grid;
  private final int size;
  private final Range zs;
  private final Range ys;
  private final Range xs;
  private final HaloPlan halo;
  private final Stencil stencil;
  private double[] now;
  private double[] other;

  Block(CartesianCommunicator grid, int size, Shape shape) {
    this.grid = grid;
    this.size = size;
    zs = Range.of(grid, 0, size);
    ys = Range.of(grid, 1, size);
    xs = Range.of(grid, 2, size);
    halo = grid.halo(new int[] {zs.length, ys.length, xs.length}, REACH, HaloPlan.Stencil.BOX);
    stencil = new Stencil(ys.withHalo() * xs.withHalo(), xs.withHalo());
    now = new double[zs.withHalo() * ys.withHalo() * xs.withHalo()];
    for (int z = zs.first; z < zs.end(); z++) {
      for (int y = ys.first; y < ys.end(); y++) {
        for (int x = xs.first; x < xs.end(); x++) {
          now[index(x, y, z)] = shape.at((double) x / size, (double) y / size, (double) z / size);
        }
      }
    }
    other = now.clone();
  }

  /**
   * Chains the steps and returns at once. The arithmetic runs on the worker, not the event loop.
   */
  CompletionStage<Void> advance(int steps, Exchange exchange, Executor worker) {
    CompletionStage<Void> chain = CompletableFuture.completedStage(null);
    for (int step = 0; step < steps; step++) {
      chain = chain.thenCompose(_ -> step(exchange, worker));
    }
    return chain;
  }

  /** The core needs no halo, so it is computed while the halos travel. The rim waits for both. */
  private CompletionStage<Void> step(Exchange exchange, Executor worker) {
    CompletionStage<Void> halos =
        exchange == Exchange.NONE
            ? CompletableFuture.completedStage(null)
            : halo.exchange(Buffer.of(now));
    CompletionStage<Void> core =
        exchange == Exchange.BLOCKING
            ? halos.thenRunAsync(this::updateCore, worker)
            : CompletableFuture.runAsync(this::updateCore, worker);
    return core.runAfterBothAsync(halos, this::updateRim, worker).thenRun(this::swap);
  }

  private void updateCore() {
    for (int z = zs.core().first; z < zs.core().end(); z++) {
      for (int y = ys.core().first; y < ys.core().end(); y++) {
        update(xs.core().first, xs.core().end(), y, z);
      }
    }
  }

  private void updateRim() {
    for (int z = zs.first; z < zs.end(); z++) {
      for (int y = ys.first; y < ys.end(); y++) {
        if (zs.core().contains(z) && ys.core().contains(y)) {
          update(xs.first, xs.core().first, y, z);
          update(xs.core().end(), xs.end(), y, z);
        } else {
          update(xs.first, xs.end(), y, z);
        }
      }
    }
  }

  private void update(int fromX, int toX, int y, int z) {
    stencil.leap(now, other, index(fromX, y, z), index(toX, y, z));
  }

  private void swap() {
    double[] previous = now;
    now = other;
    other = previous;
  }

  /** The XOR of a hash of each cell's place and bits, so the cut of the cube does not matter. */
  Request<Long> checksum() {
    long checksum = 0;
    for (int z = zs.first; z < zs.end(); z++) {
      for (int y = ys.first; y < ys.end(); y++) {
        for (int x = xs.first; x < xs.end(); x++) {
          long place = ((long) z * size + y) * size + x;
          long hash = (Double.doubleToLongBits(now[index(x, y, z)]) + place) * (2 * place + 1);
          checksum ^= (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
        }
      }
    }
    return grid.allreduce(checksum, Reduction.XOR);
  }

  /** A plane of the whole cube, row by row. Each rank adds its own cells to zeros. */
  Request<double[]> slice(int z) {
    double[] plane = new double[size * size];
    for (int y = ys.first; zs.contains(z) && y < ys.end(); y++) {
      System.arraycopy(now, index(xs.first, y, z), plane, y * size + xs.first, xs.length);
    }
    return grid.allreduce(Buffer.of(plane), Reduction.SUM).thenApply(_ -> plane);
  }

  private int index(int x, int y, int z) {
    int row = (z - zs.first + REACH) * ys.withHalo() + y - ys.first + REACH;
    return row * xs.withHalo() + x - xs.first + REACH;
  }
}
