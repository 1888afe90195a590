package io.roundhouse.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryFileTest {
  private static final long UNIT = SharedMemory.MAP_ALIGNMENT;

  private final MemoryFile file = new MemoryFile("memory-file-test");

  @AfterEach
  void close() {
    file.close();
  }

  @Test
  void reusedMemoryIsZeroed() {
    Allocation first = file.allocate(5000);
    first.memory().fill((byte) 7);
    first.free().run();
    assertThat(file.offsetOf(first.memory())).isEmpty();
    Allocation second = file.allocate(6000);
    assertThat(file.offsetOf(second.memory())).hasValue(0);
    assertThat(second.memory().toArray(JAVA_BYTE)).isEqualTo(new byte[6000]);
    second.free().run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"012", "021", "102", "120", "201", "210"})
  void holesMergeInAnyOrderAndSpareTheirNeighbour(String order) {
    List<Allocation> parts = Stream.generate(() -> file.allocate(UNIT)).limit(4).toList();
    parts.getLast().memory().fill((byte) 7);
    order.chars().forEach(digit -> parts.get(digit - '0').free().run());
    assertThat(file.reserve(3 * UNIT)).isZero();
    assertThat(file.reserve(1)).isEqualTo(4 * UNIT);
    assertThat(parts.getLast().memory().get(JAVA_BYTE, 0)).isEqualTo((byte) 7);
    parts.getLast().free().run();
  }

  @Test
  void aHoleIsSplitAndOneTooSmallIsPassedOver() {
    file.allocate(2 * UNIT).free().run();
    assertThat(file.reserve(1)).isZero();
    assertThat(file.reserve(UNIT + 1)).isEqualTo(2 * UNIT);
    assertThat(file.reserve(UNIT)).isEqualTo(UNIT);
  }

  @Test
  void refusesMoreThanTheHostHas() {
    for (long bytes : new long[] {SharedMemory.physicalBytes() + 1, Long.MAX_VALUE}) {
      assertThatThrownBy(() -> file.allocate(bytes))
          .isInstanceOf(TransportException.class)
          .hasMessageContaining("only " + SharedMemory.physicalBytes() + " bytes");
    }
    assertThat(file.reserve(1)).isZero();
  }
}
