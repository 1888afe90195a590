package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class CustomCollectiveTest {
  /** Each rank combines its data with that of the rank before it. */
  private static final CustomCollective PAIR_UP =
      CustomCollective.of(
          "pair-up",
          s -> {
            ScheduleBuilder.Part mine = s.scratch(s.input().count());
            s.copy(s.input(), mine);
            s.send((s.rank() + 1) % s.size(), mine);
            s.receiveReduce((s.rank() + s.size() - 1) % s.size(), mine, s.output());
          });

  @Test
  void verifyRefusesSizesThatNoCallHas() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR_UP.verify(0, 1, 1))
        .withMessage("The number of ranks must be from 1 to 16384, not 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR_UP.verify(2, -1, 1))
        .withMessage("Counts must be 0 or more, not -1 and 1");
  }

  @Test
  void runsAndPlansLikeAnyOtherWithTheLowerRankOnTheLeft() {
    PAIR_UP.verify(7, 10, 10);
    Reduction digits = Reduction.ofLongs("digits", (left, right) -> 10 * left + right);
    Clusters.of(3)
        .run(
            world -> {
              long expected = new long[] {13, 12, 23}[world.rank()];
              long[] mine = {world.rank() + 1};
              long[] result = new long[1];
              world.custom(PAIR_UP, Buffer.of(mine), Buffer.of(result), digits).join();
              world
                  .persistent()
                  .custom(PAIR_UP, Buffer.of(mine), Buffer.of(mine), digits)
                  .start()
                  .join();
              assertThat(result).containsExactly(expected).isEqualTo(mine);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> world.custom(PAIR_UP, Buffer.of(mine), Buffer.of(result)))
                  .withMessageContaining("needs a Reduction");
            });
  }

  @Test
  void brokenSchedulesAreRefusedWithTheCause() {
    CustomCollective sendsFirst =
        CustomCollective.of(
            "sends-first",
            s -> {
              s.send(1 - s.rank(), s.input());
              s.nextRound();
              s.receive(1 - s.rank(), s.output());
            });
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sendsFirst.verify(2, 1, 1))
        .withMessageContainingAll("sends-first", "deadlock");
    CustomCollective overwrites =
        CustomCollective.of("overwrites", s -> s.copy(s.output(), s.input()));
    Clusters.of(1)
        .run(
            world ->
                assertThatIllegalArgumentException()
                    .isThrownBy(
                        () ->
                            world.custom(overwrites, Buffer.of(new int[1]), Buffer.of(new int[1])))
                    .withMessageContaining("read-only"));
  }
}
