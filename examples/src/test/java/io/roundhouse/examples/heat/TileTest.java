package io.roundhouse.examples.heat;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.examples.Exchange;
import io.roundhouse.testkit.LocalCluster;
import io.roundhouse.toolkit.Domain;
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

    assertThat(
            LocalCluster.of(1)
                .call(world -> new Tile(domain(world, plate), plate).step(Exchange.OVERLAPPED)))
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

  private static Domain domain(Communicator world, Plate plate) {
    return Domain.shape(plate.height(), plate.width()).ghosts(1).divide(world).join();
  }

  private static Outcome simulate(int ranks, Plate plate, int steps) {
    return simulate(ranks, plate, steps, Exchange.OVERLAPPED);
  }

  private static Outcome simulate(int ranks, Plate plate, int steps, Exchange exchange) {

    return LocalCluster.of(ranks)
        .call(
            world -> {
              Domain domain = domain(world, plate);
              Tile tile = new Tile(domain, plate);
              for (int step = 0; step < steps; step++) {
                tile.step(exchange);
              }
              double[] whole = new double[plate.width() * plate.height()];
              domain.gather(Buffer.of(tile.cells), Buffer.of(whole), 0).join();
              return new Outcome(
                  tile.checksum(plate.width()), Arrays.stream(whole).boxed().toList());
            })
        .getFirst();
  }
}
