package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PackedListTest {
  @Test
  void aShortListComesBack() {
    for (List<Long> values :
        List.of(
            List.<Long>of(),
            List.of(0L),
            List.of(1024L, 1L, 32L, 0L, 32L, 1L),
            List.of((1L << 31) - 2))) {
      assertThat(PackedList.unpack(PackedList.of(values.stream().mapToLong(it -> it).toArray())))
          .contains(values);
    }
  }

  @Test
  void longListsStillDiffer() {
    assertThat(PackedList.unpack(PackedList.of(new long[63]))).isEmpty();
    assertThat(PackedList.of(new long[63])).isNotEqualTo(PackedList.of(new long[64]));
  }
}
