package io.roundhouse.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FrameMemoryTest {
  static Stream<FrameMemory> memories() {
    return Stream.of(
        new FrameMemory(new byte[64]), new FrameMemory(Arena.ofAuto().allocate(64, 8)));
  }

  @ParameterizedTest
  @MethodSource("memories")
  void nothingOutsideItIsTouched(FrameMemory memory) {
    for (int offset : new int[] {-1, 57, 64, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.getLong(offset));
      assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.putLong(offset, 1));
    }
    for (int length : new int[] {-1, 57, Integer.MAX_VALUE}) {
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> memory.copyOut(8, new long[8], 3, 0, length));
    }
    assertThatIndexOutOfBoundsException().isThrownBy(() -> memory.put(0, new byte[4], 5));
  }

  @ParameterizedTest
  @MethodSource("memories")
  void everyLengthIsCopiedExactly(FrameMemory memory) {
    byte[] bytes = new byte[56];
    Arrays.fill(bytes, (byte) 1);
    for (int length = 0; length <= bytes.length; length++) {
      memory.segment().fill((byte) 0);
      memory.put(8, bytes, length);
      byte[] expected = new byte[64];
      Arrays.fill(expected, 8, 8 + length, (byte) 1);
      assertThat(memory.toArray(0, 64)).isEqualTo(expected);
    }
  }
}
