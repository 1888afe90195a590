package io.roundhouse;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BufferTest {
  private final Buffer hundred = Buffer.of(IntStream.range(0, 100).toArray());

  @Test
  void viewsEveryType() {
    List<Buffer> buffers =
        List.of(
            Buffer.of(new byte[3]),
            Buffer.of(new short[3]),
            Buffer.of(new int[3]),
            Buffer.of(new long[3]),
            Buffer.of(new float[3]),
            Buffer.of(new double[3]),
            Buffer.of(new short[3], ElementType.FLOAT16),
            Buffer.of(new short[3], ElementType.BFLOAT16));

    assertThat(buffers).extracting(Buffer::type).containsExactly(ElementType.values());
    assertThat(buffers).extracting(Buffer::count).containsOnly(3L);
    assertThat(Buffer.empty().count()).isZero();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Buffer.of(new short[4], ElementType.INT))
        .withMessageContaining("not INT");
  }

  @Test
  void capturesPositionAndLimit() {
    for (ByteBuffer bytes : List.of(ByteBuffer.allocate(5), ByteBuffer.allocateDirect(5))) {
      Buffer buffer = Buffer.of(bytes.put(new byte[] {0, 1, 2, 3, 4}).position(1).limit(4));
      bytes.clear();

      assertThat(buffer.segment().toArray(JAVA_BYTE)).containsExactly(1, 2, 3);
      assertThat(Buffer.of(bytes.asReadOnlyBuffer()).span.isReadOnly()).isTrue();
    }
  }

  @Test
  void refusesMemoryThatOtherThreadsCannotUse() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment confined = arena.allocate(8);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Buffer.of(confined, ElementType.INT))
          .withMessageContaining("Arena.ofShared()");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Buffer.of(confined.asByteBuffer()))
          .withMessageContaining("Arena.ofShared()");
    }
    MemorySegment shared;
    try (Arena arena = Arena.ofShared()) {
      shared = arena.allocate(8);
      assertThat(Buffer.of(shared, ElementType.INT).count()).isEqualTo(2);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Buffer.of(shared, ElementType.INT))
        .withMessageContaining("closed");
  }

  @Test
  void refusesPartsOfElements() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Buffer.of(Arena.ofAuto().allocate(12), ElementType.LONG))
        .withMessageContaining("12 bytes is not a whole number of LONG");
  }

  @Test
  void viewsCompose() {
    // A 2 x 2 x 2 box at (z, y, x) = (1, 2, 3) in a grid of 4 x 5 x 5.
    Buffer box = hundred.strided(35, 2, 10, 25).strided(3, 4, 2, 5);

    assertThat(elements(box)).containsExactly(38, 39, 43, 44, 63, 64, 68, 69);
    assertThat(elements(box.slice(1, 4))).containsExactly(39, 43, 44, 63);
    assertThat(elements(hundred.strided(9, 4, 1, 30))).containsExactly(9, 39, 69, 99);
    assertThat(elements(hundred.strided(98, 1, 2, Long.MAX_VALUE))).containsExactly(98, 99);
    assertThat(elements(hundred.strided(100, 0, 5, 7))).isEmpty();
    assertThat(elements(hundred.strided(0, 5, 0, 0))).isEmpty();
    assertThatIllegalStateException().isThrownBy(box::segment).withMessageContaining("strided");
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "0, -1", "0, 101", "101, 0", "1, 9223372036854775807"})
  void refusesSlicesOutside(long offset, long count) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> hundred.slice(offset, count))
        .withMessageContaining("does not fit a buffer of 100");
  }

  @ParameterizedTest
  @CsvSource({
    "-1, 1, 1, 1, negative",
    "50, 2, 1, -1, negative",
    "0, 2, 3, 2, overlap",
    "0, 2, 1, 0, overlap",
    "10, 4, 1, 30, do not fit",
    "0, 1, 101, 0, do not fit",
    "101, 0, 0, 0, do not fit",
    "0, 5, 1, 4611686018427387904, do not fit",
    "0, 4611686018427387905, 1, 4, do not fit"
  })
  void refusesImpossibleStrides(long offset, long blocks, long length, long stride, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> hundred.strided(offset, blocks, length, stride))
        .withMessageContaining(why);
  }

  private static int[] elements(Buffer buffer) {
    int[] elements = new int[(int) buffer.count()];
    buffer.span.read(0, MemorySegment.ofArray(elements), 0, buffer.span.bytes());
    return elements;
  }
}
