package io.roundhouse.toolkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The layout of one rank's array: row-major, with ghosts, and with the components last. */
final class LocalArray {
  final int[] extent;
  final int[] strides;
  final int length;
  private final int ghosts;

  LocalArray(int[] extent, int ghosts, int components) {
    this.extent = extent;
    this.ghosts = ghosts;
    strides = new int[extent.length];
    int stride = components;
    for (int axis = extent.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= extent[axis] + 2 * ghosts;
    }
    length = stride;
  }

  int index(int[] cell) {
    if (cell.length != extent.length) {
      throw new IllegalArgumentException(
          "A cell of this domain has " + extent.length + " coordinates, not " + cell.length);
    }
    int index = 0;
    for (int axis = 0; axis < cell.length; axis++) {
      if (cell[axis] < -ghosts || cell[axis] >= extent[axis] + ghosts) {
        throw outside(axis, cell[axis]);
      }
      index += (cell[axis] + ghosts) * strides[axis];
    }
    return index;
  }

  Box own() {
    return new Box(new int[extent.length], extent.clone());
  }

  Box core() {
    Box core = own();
    for (int axis = 0; axis < extent.length; axis++) {
      core.from()[axis] = Math.min(ghosts, extent[axis]);
      core.to()[axis] = Math.max(core.from()[axis], extent[axis] - ghosts);
    }
    return core;
  }

  /** Peels two slabs off each axis in turn, so that the largest have whole rows. */
  List<Box> shell() {
    List<Box> shell = new ArrayList<>();
    Box core = core();
    Box rest = own();
    for (int axis = 0; axis < extent.length; axis++) {
      shell.add(slab(rest, axis, 0, core.from()[axis]));
      shell.add(slab(rest, axis, core.to()[axis], extent[axis]));
      rest = slab(rest, axis, core.from()[axis], core.to()[axis]);
    }
    shell.removeIf(Box::isEmpty);
    return shell;
  }

  void forEachRow(Box box, Domain.RowAction action) {
    if (!box.isEmpty()) {
      int[] last = box.to().clone();
      Arrays.setAll(last, axis -> last[axis] - 1);
      index(last);
      visitRows(box, 0, index(box.from()), action);
    }
  }

  void forEachCell(long[] offset, Domain.CellAction action) {
    visitCells(offset, offset.clone(), 0, index(new int[extent.length]), action);
  }

  private void visitRows(Box box, int axis, int first, Domain.RowAction action) {
    int end = first + (box.to()[axis] - box.from()[axis]) * strides[axis];
    if (axis == extent.length - 1) {
      action.accept(first, end);
      return;
    }
    for (int index = first; index != end; index += strides[axis]) {
      visitRows(box, axis + 1, index, action);
    }
  }

  private void visitCells(
      long[] offset, long[] position, int axis, int first, Domain.CellAction action) {
    for (int cell = 0, index = first; cell < extent[axis]; cell++, index += strides[axis]) {
      position[axis] = offset[axis] + cell;
      if (axis == extent.length - 1) {
        action.accept(position, index);
      } else {
        visitCells(offset, position, axis + 1, index, action);
      }
    }
  }

  private static Box slab(Box box, int axis, int from, int to) {
    Box slab = new Box(box.from().clone(), box.to().clone());
    slab.from()[axis] = from;
    slab.to()[axis] = to;
    return slab;
  }

  private IllegalArgumentException outside(int axis, int coordinate) {
    return new IllegalArgumentException(
        "Along axis %d, this rank's array has the cells %d to %d, but not %d"
            .formatted(axis, -ghosts, extent[axis] + ghosts - 1, coordinate));
  }
}
