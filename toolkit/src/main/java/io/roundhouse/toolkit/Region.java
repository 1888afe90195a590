package io.roundhouse.toolkit;

import io.roundhouse.Buffer;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A box in the coordinates of a whole grid. Several components are a last axis. */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares them.
record Region(long[] from, long[] to) {
  static Region of(int axes, IntToLongFunction from, IntToLongFunction to) {
    long[] first = new long[axes];
    long[] end = new long[axes];
    Arrays.setAll(first, from);
    Arrays.setAll(end, to);
    return new Region(first, end);
  }

  static Region whole(long[] shape) {
    return new Region(new long[shape.length], shape);
  }

  int axes() {
    return from.length;
  }

  long extent(int axis) {
    return Math.max(0, to[axis] - from[axis]);
  }

  long elements() {
    long elements = 1;
    for (int axis = 0; axis < axes(); axis++) {
      elements = Math.multiplyExact(elements, extent(axis));
    }
    return elements;
  }

  Region intersect(Region other) {
    return of(
        axes(),
        axis -> Math.max(from[axis], other.from[axis]),
        axis -> Math.min(to[axis], other.to[axis]));
  }

  Region reversed() {
    return of(axes(), axis -> from[axes() - 1 - axis], axis -> to[axes() - 1 - axis]);
  }

  /** A view of a part of this region, in a row-major array that holds all of it. */
  Buffer view(Buffer array, Region part) {
    if (part.elements() == 0) {
      return Buffer.empty();
    }
    Buffer view = array;
    long lines = 1;
    long line = elements();
    for (int axis = 0; axis < axes(); axis++) {
      long stride = line / extent(axis);
      view =
          view.strided(
              (part.from[axis] - from[axis]) * stride, lines, part.extent(axis) * stride, line);
      lines *= part.extent(axis);
      line = stride;
    }
    return view;
  }

  /** Such as "2 x 41 x 200". */
  String shape() {
    return String.join(
        " x ", IntStream.range(0, axes()).mapToObj(axis -> "" + extent(axis)).toList());
  }
}
