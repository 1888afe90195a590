package io.roundhouse.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares random nests of views with a plain list of the bytes that each should cover. */
class SpanTest {
  private static final int GUARD = 8;

  private final Random random = new Random(1);

  private record View(Span span, List<Integer> addresses) {}

  @Test
  void readsAndWritesExactlyItsOwnBytes() {
    for (int trial = 0; trial < 10_000; trial++) {
      MemorySegment memory = anyMemory(512);
      View view = anyView(memory);
      int offset = random.nextInt(view.addresses().size() + 1);
      int length = random.nextInt(view.addresses().size() - offset + 1);
      MemorySegment packed = anyMemory((length + 7) / 8 * 8 + 2 * GUARD);
      byte[] expectedMemory = memory.toArray(JAVA_BYTE);
      byte[] expectedPacked = packed.toArray(JAVA_BYTE);

      boolean reading = random.nextBoolean();
      for (int i = 0; i < length; i++) {
        int address = view.addresses().get(offset + i);
        if (reading) {
          expectedPacked[GUARD + i] = expectedMemory[address];
        } else {
          expectedMemory[address] = expectedPacked[GUARD + i];
        }
      }
      if (reading) {
        view.span().read(offset, packed, GUARD, length);
      } else {
        view.span().write(offset, packed, GUARD, length);
      }

      assertThat(view.span().bytes()).isEqualTo(view.addresses().size());
      assertThat(memory.toArray(JAVA_BYTE)).as("trial %s", trial).isEqualTo(expectedMemory);
      assertThat(packed.toArray(JAVA_BYTE)).as("trial %s", trial).isEqualTo(expectedPacked);
    }
  }

  @Test
  void copiesBetweenAnyLayouts() {
    for (int trial = 0; trial < 150; trial++) {
      MemorySegment from = anyMemory(16 * Workspace.BLOCK_BYTES);
      MemorySegment to = anyMemory(16 * Workspace.BLOCK_BYTES);
      View source = anyView(from);
      View target = anyView(to);
      int length = Math.min(source.addresses().size(), target.addresses().size());
      int sourceOffset = source.addresses().size() - length;
      int targetOffset = target.addresses().size() - length;
      byte[] expected = to.toArray(JAVA_BYTE);
      for (int i = 0; i < length; i++) {
        expected[target.addresses().get(targetOffset + i)] =
            from.get(JAVA_BYTE, source.addresses().get(sourceOffset + i));
      }

      Span.copy(source.span(), sourceOffset, target.span(), targetOffset, length);

      assertThat(Arrays.mismatch(to.toArray(JAVA_BYTE), expected))
          .as("trial %s", trial)
          .isEqualTo(-1);
    }
  }

  @Test
  void copiesAnyRangeBetweenBoxesWithTheSameRows() {
    for (int trial = 0; trial < 3000; trial++) {
      ElementType type = trial % 2 == 0 ? ElementType.DOUBLE : ElementType.FLOAT;
      int row = type.bytes() * random.nextInt(1, 4);
      byte[] data = new byte[row * 12];
      random.nextBytes(data);
      Span source = anyBox(type, row);
      Span target = anyBox(type, row);
      source.write(0, MemorySegment.ofArray(data), 0, data.length);
      int from = random.nextInt(data.length);
      int to = random.nextBoolean() ? from : random.nextInt(data.length);
      int length = random.nextInt(data.length - Math.max(from, to) + 1);
      byte[] expected = new byte[data.length];
      System.arraycopy(data, from, expected, to, length);

      Span.copy(source, from, target, to, length);

      target.read(0, MemorySegment.ofArray(data), 0, data.length);
      assertThat(data).as("trial %s", trial).isEqualTo(expected);
    }
  }

  /** Twelve rows, in planes with gaps between them. */
  private Span anyBox(ElementType type, int row) {
    int rows = random.nextInt(1, 5);
    int stride = row + type.bytes() * random.nextInt(3);
    return Contiguous.allocate(type, 4096)
        .strided(
            type.bytes(), 12 / rows, (long) rows * stride, (long) rows * stride + 2L * type.bytes())
        .strided(0, 12, row, stride);
  }

  @Test
  void knowsExactlyWhichSpansShareMemory() {
    for (int trial = 0; trial < 30_000; trial++) {
      MemorySegment memory = anyMemory(8 * random.nextInt(1, 12));
      View a = anyView(memory);
      View b = anyView(random.nextBoolean() ? memory : memory.asReadOnly());

      assertThat(Span.overlap(a.span(), b.span()))
          .as("trial %s", trial)
          .isEqualTo(a.addresses().stream().anyMatch(b.addresses()::contains));
      assertThat(Span.same(a.span(), b.span()))
          .as("trial %s", trial)
          .isEqualTo(a.addresses().equals(b.addresses()));
    }
  }

  @Test
  void differentArraysShareNothing() {
    Span a = Span.of(MemorySegment.ofArray(new int[4]));
    MemorySegment other = MemorySegment.ofArray(new int[4]);

    for (Span b : List.of(Span.of(other), Span.of(other.asReadOnly()))) {
      assertThat(Span.overlap(a, b)).isFalse();
      assertThat(Span.same(a, b)).isFalse();
    }
  }

  @Test
  void offsetsPassFourGibibytes() {
    // Only addresses are compared, so the memory need not exist.
    Span huge = Span.of(MemorySegment.ofAddress(4096).reinterpret(1L << 40));
    Span column = huge.strided(8, 1L << 30, 8, 1024);

    assertThat(column.bytes()).isEqualTo(1L << 33);
    assertThat(Span.same(column.slice(1L << 32, 8), huge.slice((1L << 39) + 8, 8))).isTrue();
    assertThat(Span.overlap(column, huge.strided(16, 1L << 30, 8, 1024))).isFalse();
    assertThat(Span.overlap(column, huge.slice(1L << 39, 9))).isTrue();
  }

  @Test
  void refusesToPassItsEndOrWriteReadOnlyMemory() {
    MemorySegment memory = MemorySegment.ofArray(new long[8]);
    MemorySegment packed = anyMemory(64);

    assertThatThrownBy(() -> Span.of(memory).strided(0, 2, 8, 16).write(8, packed, 0, 9))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(
            () -> Span.of(memory.asReadOnly()).strided(0, 2, 8, 16).write(0, packed, 0, 16))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(memory.toArray(JAVA_BYTE)).containsOnly(0);
  }

  private View anyView(MemorySegment memory) {
    View view =
        new View(Span.of(memory), IntStream.range(0, (int) memory.byteSize()).boxed().toList());
    int unit = 1 << random.nextInt(4);
    for (int depth = random.nextInt(4); depth > 0 && view.addresses().size() >= unit; depth--) {
      view = random.nextInt(3) == 0 ? anySlice(view) : anyStrides(view, unit);
    }
    return view;
  }

  private View anySlice(View view) {
    int size = view.addresses().size();
    int from = random.nextInt(size / 2 + 1);
    int to = random.nextInt(from, size + 1);
    return new View(view.span().slice(from, to - from), view.addresses().subList(from, to));
  }

  private View anyStrides(View view, int unit) {
    int units = view.addresses().size() / unit;
    int offset = random.nextInt(Math.min(units, 4));
    int block = random.nextBoolean() ? 1 : 1 + random.nextInt(Math.min(units - offset, 9));
    int stride = block + random.nextInt(4);
    int blocks = (units - offset - block) / stride + 1;
    int blockBytes = block * unit;
    List<Integer> addresses =
        IntStream.range(0, blocks * blockBytes)
            .mapToObj(
                i ->
                    view.addresses()
                        .get((offset + i / blockBytes * stride) * unit + i % blockBytes))
            .toList();
    return new View(
        view.span().strided((long) offset * unit, blocks, blockBytes, (long) stride * unit),
        addresses);
  }

  private MemorySegment anyMemory(int bytes) {
    MemorySegment memory =
        switch (random.nextInt(7)) {
          case 0 -> MemorySegment.ofArray(new byte[bytes]);
          case 1 -> MemorySegment.ofArray(new int[bytes / 4]);
          case 2 -> MemorySegment.ofArray(new float[bytes / 4]);
          case 3 -> MemorySegment.ofArray(new long[bytes / 8]);
          case 4 -> MemorySegment.ofArray(new double[bytes / 8]);
          default -> Arena.ofAuto().allocate(bytes);
        };
    byte[] noise = new byte[bytes];
    random.nextBytes(noise);
    return memory.copyFrom(MemorySegment.ofArray(noise));
  }
}
