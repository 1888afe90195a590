package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AffinityTest {
  @Test
  void sharesCoverAllProcessorsAndNoneIsEmpty() {
    List<Integer> processors = List.of(0, 4, 1, 5, 2);
    assertThat(IntStream.range(0, 2).mapToObj(i -> Affinity.share(processors, i, 2).toString()))
        .containsExactly("{0, 4}", "{1, 2, 5}");
    assertThat(IntStream.range(0, 3).mapToObj(i -> Affinity.share(List.of(6, 7), i, 3).toString()))
        .containsExactly("{6}", "{6}", "{7}");
  }
}
