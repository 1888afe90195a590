package io.roundhouse.examples.wave;

import io.roundhouse.Buffer;
import io.roundhouse.HaloPlan;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.toolkit.Box;
import io.roundhouse.toolkit.Domain;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One rank's part of the cube, inside ghosts that are as wide as the stencil reaches. */
final class Block {
  /** The displacement at the start, at a point whose coordinates run from 0 to 1. */
  interface Shape {
    double at(double x, double y, double z);
  }

  private final Domain domain;
  private final int size;
  private final Stencil stencil;
  private double[] now;
  private double[] other;

  Block(Domain domain, int size, Shape shape) {
    this.domain = domain;
    this.size = size;
    stencil = new Stencil(domain.stride(0), domain.stride(1));
    now = new double[domain.length()];
    double side = size;
    domain.forEachCell((at, i) -> now[i] = shape.at(at[2] / side, at[1] / side, at[0] / side));
    other = now.clone();
  }

  static Domain.Builder cube(int size) {
    return Domain.shape(size, size, size).periodic(true, true, true).ghosts(Stencil.REACH);
  }

  /**
   * Chains the steps and returns at once. The arithmetic runs on the worker, not the event loop.
   */
  CompletableFuture<Void> advance(int steps, Exchange exchange, Executor worker) {
    CompletableFuture<Void> chain = CompletableFuture.completedFuture(null);
    for (int step = 0; step < steps; step++) {
      chain = chain.thenComposeAsync(_ -> step(exchange, worker), worker);
    }
    return chain;
  }

  /** The core is computed while the ghosts travel, and the shell once they have come. */
  private Request<Void> step(Exchange exchange, Executor worker) {
    Request<Void> ghosts =
        exchange.start(() -> domain.exchange(Buffer.of(now), HaloPlan.Stencil.BOX));
    update(domain.core());
    return ghosts
        .thenRunAsync(() -> domain.shell().forEach(this::update), worker)
        .thenRun(this::swap);
  }

  private void update(Box box) {
    domain.forEachRow(box, (from, to) -> stencil.leap(now, other, from, to));
  }

  private void swap() {
    double[] previous = now;
    now = other;
    other = previous;
  }

  /** The XOR of a hash of each cell's place and bits, so the cut of the cube does not matter. */
  Request<Long> checksum() {
    long[] sum = {0};
    domain.forEachCell(
        (at, i) -> {
          long place = (at[0] * size + at[1]) * size + at[2];
          long hash = (Double.doubleToLongBits(now[i]) + place) * (2 * place + 1);
          sum[0] ^= (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
        });
    return domain.grid().allreduce(sum[0], Reduction.XOR);
  }

  /** A plane of the whole cube, row by row. Each rank adds its own cells to zeros. */
  Request<double[]> slice(int z) {
    double[] plane = new double[size * size];
    domain.forEachCell((at, i) -> plane[(int) (at[1] * size + at[2])] += at[0] == z ? now[i] : 0);
    return domain.grid().allreduce(Buffer.of(plane), Reduction.SUM).thenApply(_ -> plane);
  }
}
