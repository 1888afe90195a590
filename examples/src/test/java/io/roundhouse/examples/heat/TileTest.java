package io.roundhouse.examples.heat;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Reduction;
import io.roundhouse.examples.Exchange;
import io.roundhouse.testkit.LocalCluster;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TileTest {
  private record Outcome(long checksum, List<Double> cells) {}

  @Test
  void aHotCellGivesAFifthOfItsExcessToEachNeighbour() {
    Plate plate = new Plate(3, 3, (x, y) -> x == 0.5 && y == 0.5 ? 1 : 0);

    assertThat(simulate(1, plate, 1).cells())
        .containsExactly(20.0, 36.0, 20.0, 36.0, 36.0, 36.0, 20.0, 36.0, 20.0);
  }

  @ParameterizedTest
  @CsvSource({"0.5, 0.5", "0.1, 0.5", "0.9, 0.5", "0.5, 0.1", "0.5, 0.9"})
  void aStepFindsTheLargestChangeInTheInteriorAndOnEachEdge(double hotX, double hotY) {
    Plate plate = new Plate(5, 5, (x, y) -> x == hotX && y == hotY ? 1 : 0);
    ProcessGrid grid = new ProcessGrid(1, 1, 5, 5);

    assertThat(
            LocalCluster.of(1)
                .call(world -> new Tile(world, grid, plate).step(Exchange.OVERLAPPED)))
        .containsExactly(64.0);
  }

  @ParameterizedTest
  @CsvSource({"6, 23, 17", "5, 31, 4", "4, 2, 2"})
  void theResultIsTheSameHoweverThePlateIsCut(int ranks, int width, int height) {
    Plate plate = new Plate(width, height, (x, y) -> x * y * y);

    assertThat(simulate(ranks, plate, 25)).isEqualTo(simulate(1, plate, 25));
  }

  @Test
  void blockingKeepsTheResultAndLeavingTheExchangesOutDoesNot() {
    Plate plate = new Plate(8, 8, (x, y) -> x * y * y);

    assertThat(simulate(2, plate, 5))
        .isEqualTo(simulate(2, plate, 5, Exchange.BLOCKING))
        .isNotEqualTo(simulate(2, plate, 5, Exchange.NONE));
  }

  @Test
  void theChecksumTellsAPlateFromItsMirrorImage() {
    assertThat(simulate(1, new Plate(2, 1, (x, _) -> x), 0).checksum())
        .isNotEqualTo(simulate(1, new Plate(2, 1, (x, _) -> 1 - x), 0).checksum());
  }

  @Test
  void noLayoutLeavesARankWithoutACell() {
    assertThat(ProcessGrid.fit(5, 4, 4)).isEmpty();
    assertThat(ProcessGrid.fit(16, 4, 4)).contains(new ProcessGrid(4, 4, 4, 4));
  }

  private static Outcome simulate(int ranks, Plate plate, int steps) {
    return simulate(ranks, plate, steps, Exchange.OVERLAPPED);
  }

  private static Outcome simulate(int ranks, Plate plate, int steps, Exchange exchange) {
    ProcessGrid grid = ProcessGrid.fit(ranks, plate.width(), plate.height()).orElseThrow();
    return LocalCluster.of(ranks)
        .call(
            world -> {
              Tile tile = new Tile(world, grid, plate);
              for (int step = 0; step < steps; step++) {
                tile.step(exchange);
              }
              long checksum = world.allreduce(tile.checksum(), Reduction.XOR).join();
              return new Outcome(checksum, Arrays.stream(tile.gather()).boxed().toList());
            })
        .getFirst();
  }
}
