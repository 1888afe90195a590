package io.roundhouse.internal.reduction;

/**
 * Like a {@link Kernel}, for operands that both lie in arrays, at the same indices as the result.
 * Reading another core's array and the arithmetic then overlap, which saves a third of the time.
 */
@FunctionalInterface
interface ArrayKernel<A> {
  void apply(A left, A right, A out, int first, int end);

  static ArrayKernel<double[]> doubles(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = left[i] + right[i];
            }
          };
      case PRODUCT ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = left[i] * right[i];
            }
          };
      case MIN ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = Math.min(left[i], right[i]);
            }
          };
      case MAX ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = Math.max(left[i], right[i]);
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static ArrayKernel<float[]> floats(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = left[i] + right[i];
            }
          };
      case PRODUCT ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = left[i] * right[i];
            }
          };
      case MIN ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = Math.min(left[i], right[i]);
            }
          };
      case MAX ->
          (left, right, out, first, end) -> {
            for (int i = first; i < end; i++) {
              out[i] = Math.max(left[i], right[i]);
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }
}
