package io.roundhouse.examples.heat;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Ranks laid out in rows over a plate of {@code width} by {@code height} cells. */
record ProcessGrid(int across, int down, int width, int height) {

  /** The cells of one rank. */
  record Area(int left, int top, int width, int height) {}

  /** The layout with the shortest cuts, of those that leave every rank a cell. */
  static Optional<ProcessGrid> fit(int ranks, int width, int height) {
    return IntStream.rangeClosed(1, Math.min(ranks, width))
        .filter(across -> ranks % across == 0 && ranks / across <= height)
        .mapToObj(across -> new ProcessGrid(across, ranks / across, width, height))
        .min(Comparator.comparingInt(grid -> grid.across * height + grid.down * width));
  }

  Area area(int rank) {
    int column = rank % across;
    int row = rank / across;
    int left = column * width / across;
    int top = row * height / down;
    return new Area(
        left, top, (column + 1) * width / across - left, (row + 1) * height / down - top);
  }
}
