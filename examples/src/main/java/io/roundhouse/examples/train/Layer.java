package io.roundhouse.examples.train;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A dense layer. Its weights have a row for each input, and a last row of biases. */
final class Layer {
  private static final double LEARNING_RATE = 0.003;

  private final int inputs;
  private final int outputs;
  private final double[] weights;
  private final double[] gradient;
  private final double[] mean;
  private final double[] meanSquare;
  private int updates;

  Layer(int inputs, int outputs, RandomGenerator random) {
    this.inputs = inputs;
    this.outputs = outputs;
    weights = new double[(inputs + 1) * outputs];
    Arrays.setAll(weights, _ -> random.nextGaussian(0, Math.sqrt(2.0 / (inputs + 1))));
    gradient = new double[weights.length];
    mean = new double[weights.length];
    meanSquare = new double[weights.length];
  }

  double[] forward(double[] input, boolean rectify) {
    double[] output = Arrays.copyOfRange(weights, inputs * outputs, weights.length);
    for (int i = 0; i < inputs; i++) {
      addScaled(input[i], weights, i * outputs, output, 0);
    }
    for (int o = 0; rectify && o < outputs; o++) {
      output[o] = Math.max(0, output[o]);
    }
    return output;
  }

  /** Sums the samples' gradients into the array that {@link #update} reads, and returns it. */
  double[] gradient(double[][] input, double[][] error) {
    Arrays.fill(gradient, 0);
    for (int sample = 0; sample < input.length; sample++) {
      for (int i = 0; i <= inputs; i++) {
        addScaled(i < inputs ? input[sample][i] : 1, error[sample], 0, gradient, i * outputs);
      }
    }
    return gradient;
  }

  /** The error of the rectified layer below, whose output was this input. */
  double[] backward(double[] input, double[] error) {
    double[] below = new double[inputs];
    for (int i = 0; i < inputs; i++) {
      double sum = 0;
      for (int o = 0; o < outputs; o++) {
        sum += weights[i * outputs + o] * error[o];
      }
      below[i] = input[i] > 0 ? sum : 0;
    }
    return below;
  }

  /** One step of Adam. */
  void update() {
    updates++;
    double rate =
        LEARNING_RATE
            * Math.sqrt(1 - StrictMath.pow(0.999, updates))
            / (1 - StrictMath.pow(0.9, updates));
    for (int i = 0; i < weights.length; i++) {
      mean[i] += 0.1 * (gradient[i] - mean[i]);
      meanSquare[i] += 0.001 * (gradient[i] * gradient[i] - meanSquare[i]);
      weights[i] -= rate * mean[i] / (Math.sqrt(meanSquare[i]) + 1e-8);
    }
  }

  private void addScaled(double factor, double[] from, int fromStart, double[] to, int toStart) {
    for (int o = 0; o < outputs; o++) {
      to[toStart + o] += factor * from[fromStart + o];
    }
  }
}
