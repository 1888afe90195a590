package io.roundhouse.examples.train;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.examples.Exchange;
import io.roundhouse.toolkit.Buckets;
import java.util.Arrays;
import java.util.SplittableRandom;

/** One rank's copy of the network. The copies start equal and apply the same summed gradients. */
final class Network {
  record Score(double loss, double accuracy) {}

  private static final int TEST_POINTS = 1000;
  private static final int BUCKET_BYTES = 32 << 10;

  private final Communicator world;
  private final Layer[] layers;
  private final Buckets buckets;
  private final Exchange exchange;

  Network(Communicator world, int width, int hiddenLayers, Exchange exchange) {
    this.world = world;
    this.exchange = exchange;
    buckets =
        Buckets.of(
            world, Reduction.SUM, exchange == Exchange.BLOCKING ? Long.MAX_VALUE : BUCKET_BYTES);
    var random = new SplittableRandom(1);
    layers = new Layer[hiddenLayers + 1];
    for (int l = 0; l < layers.length; l++) {
      layers[l] =
          new Layer(
              l == 0 ? Spirals.COORDINATES : width,
              l == hiddenLayers ? Spirals.ARMS : width,
              random);
    }
  }

  /** Learns from one batch. A full bucket travels while the layers below are computed. */
  void learn(int step, int batch) {
    Spirals share = new Spirals(world, (long) step * batch, batch);
    double[][][] values = forward(share.points);
    double[][] error = values[layers.length];
    for (int sample = 0; sample < error.length; sample++) {
      error[sample][share.arms[sample]] -= 1;
    }

    for (int l = layers.length - 1; l >= 0; l--) {
      Buffer gradient = Buffer.of(layers[l].gradient(values[l], error));
      if (exchange != Exchange.NONE) {
        buckets.add(gradient);
      }
      for (int sample = 0; l > 0 && sample < error.length; sample++) {
        error[sample] = layers[l].backward(values[l][sample], error[sample]);
      }
    }
    buckets.finish().join();
    for (Layer layer : layers) {
      layer.update();
    }
  }

  /** The cross-entropy and the share of right answers, on points that training never sees. */
  Score test() {
    Spirals share = new Spirals(world, -TEST_POINTS, TEST_POINTS);
    double[][] odds = forward(share.points)[layers.length];
    double[] totals = new double[2];
    for (int sample = 0; sample < odds.length; sample++) {
      double right = odds[sample][share.arms[sample]];
      totals[0] -= Math.log(right);
      totals[1] += Arrays.stream(odds[sample]).allMatch(other -> other <= right) ? 1 : 0;
    }
    world.allreduce(Buffer.of(totals), Reduction.SUM).join();
    return new Score(totals[0] / TEST_POINTS, totals[1] / TEST_POINTS);
  }

  /** Each layer's input for each sample, and last the probabilities of the arms. */
  private double[][][] forward(double[][] points) {
    double[][][] values = new double[layers.length + 1][points.length][];
    values[0] = points;
    for (int l = 0; l < layers.length; l++) {
      boolean hidden = l < layers.length - 1;
      for (int sample = 0; sample < points.length; sample++) {
        double[] output = layers[l].forward(values[l][sample], hidden);
        values[l + 1][sample] = hidden ? output : softmax(output);
      }
    }
    return values;
  }

  private static double[] softmax(double[] scores) {
    double largest = Arrays.stream(scores).max().orElseThrow();
    double[] odds = Arrays.stream(scores).map(score -> Math.exp(score - largest)).toArray();
    double total = Arrays.stream(odds).sum();
    return Arrays.stream(odds).map(odd -> odd / total).toArray();
  }
}
