package io.roundhouse.examples.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.train.Network.Score;
import io.roundhouse.testkit.LocalCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class TrainTest {
  @Test
  void itLearnsTheSpirals() {
    Score score = train(2, 250, 64, Exchange.OVERLAPPED);

    assertThat(score.accuracy()).isGreaterThan(0.95);
    assertThat(score.loss()).isLessThan(0.2);
  }

  @Test
  void ranksAgreeToRoundingEvenWhenOneHasNoPoints() {
    double alone = train(1, 20, 3, Exchange.OVERLAPPED).loss();

    assertThat(train(4, 20, 3, Exchange.OVERLAPPED).loss()).isCloseTo(alone, within(1e-9));
    assertThat(train(3, 20, 3, Exchange.BLOCKING).loss()).isCloseTo(alone, within(1e-9));
    assertThat(train(2, 20, 3, Exchange.NONE).loss()).isNotCloseTo(alone, within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({
    "--batch 0, --batch must be from 1 to 8192",
    "--width 513, --width must be from 1 to 512",
    "--blocking --no-exchange, not both"
  })
  void refusesBadOptions(String options, String message) {
    Train train = CommandLine.populateCommand(new Train(), options.split(" ", -1));

    assertThatThrownBy(train::call).hasMessageContaining(message);
  }

  private static Score train(int ranks, int steps, int batch, Exchange exchange) {
    return LocalCluster.of(ranks)
        .call(
            world -> {
              Network network = new Network(world, 32, 3, exchange);
              for (int step = 0; step < steps; step++) {
                network.learn(step, batch);
              }
              return network.test();
            })
        .getFirst();
  }
}
