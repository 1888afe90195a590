package io.roundhouse.tests.kernels;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.BuiltIn;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Combines a chunk in staging memory with a user's array, or just copies it there. */
@State(Scope.Thread)
public class KernelBenchmark {
  private static final int SHIFT_BYTES = 64;

  /** Where the result goes. */
  public enum Placement {
    IN_PLACE,
    /** To the same index in another array. */
    APART,
    /** To another index in another array. */
    SHIFTED
  }

  /** TCP and verbs stage data in a shared arena, and shared memory in a global segment. */
  public enum Staging {
    ARENA,
    GLOBAL
  }

  @Param("DOUBLE")
  public ElementType type;

  @Param("SUM")
  public String operation;

  @Param("65536")
  public int bytes;

  @Param("APART")
  public Placement placement;

  @Param("ARENA")
  public Staging staging;

  /** How many pieces of staging memory take turns. */
  @Param("1")
  public int slots;

  private Arena arena;
  private MemorySegment[] arrivals;
  private Combiner combiner;
  private Span operand;
  private Span target;
  private int targetOffset;
  private int turn;

  @Setup(Level.Trial)
  public void prepare() {
    Random random = new Random(1);
    BuiltIn base = BuiltIn.valueOf(operation.replace("_LOCATION", ""));
    combiner =
        (operation.endsWith("_LOCATION") ? Arithmetic.locating(base) : Arithmetic.of(base))
            .combiner(type, false);
    // So that the smallest size, eight bytes, serves pairs of longs too.
    bytes = Math.max(bytes, combiner.unitBytes());
    arena = Arena.ofShared();
    MemorySegment signs = elements(random, 0);
    arrivals = new MemorySegment[slots];
    for (int i = 0; i < slots; i++) {
      MemorySegment slot = arena.allocate(bytes, 64).copyFrom(signs);
      arrivals[i] =
          staging == Staging.ARENA
              ? slot
              : MemorySegment.ofAddress(slot.address()).reinterpret(bytes);
    }
    operand = Span.of(array().copyFrom(elements(random, 1)));
    target = placement == Placement.IN_PLACE ? operand : Span.of(array());
    targetOffset = placement == Placement.SHIFTED ? SHIFT_BYTES : 0;
  }

  @TearDown(Level.Trial)
  public void release() {
    arena.close();
  }

  @Benchmark
  public void combine() {
    combiner.combine(nextArrival(), 0, operand, 0, target, targetOffset, bytes, true);
  }

  @Benchmark
  public void copy() {
    target.write(targetOffset, nextArrival(), 0, bytes);
  }

  private MemorySegment nextArrival() {
    turn = turn + 1 == slots ? 0 : turn + 1;
    return arrivals[turn];
  }

  /** Arrivals have no spread, so that a product that is repeated in place stays in range. */
  private MemorySegment elements(Random random, double spread) {
    ByteBuffer out = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    while (out.hasRemaining()) {
      float value = (float) ((random.nextBoolean() ? 1 : -1) + spread * random.nextGaussian());
      switch (type) {
        case DOUBLE -> out.putDouble(value);
        case FLOAT -> out.putFloat(value);
        case FLOAT16 -> out.putShort(Float.floatToFloat16(value));
        case BFLOAT16 -> out.putShort((short) (Float.floatToIntBits(value) >> 16));
        case BYTE, SHORT, INT, LONG -> out.put((byte) random.nextInt());
      }
    }
    return MemorySegment.ofArray(out.array());
  }

  private MemorySegment array() {
    int count = (bytes + SHIFT_BYTES) / type.bytes();
    return switch (type) {
      case BYTE -> MemorySegment.ofArray(new byte[count]);
      case SHORT, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[count]);
      case INT -> MemorySegment.ofArray(new int[count]);
      case LONG -> MemorySegment.ofArray(new long[count]);
      case FLOAT -> MemorySegment.ofArray(new float[count]);
      case DOUBLE -> MemorySegment.ofArray(new double[count]);
    };
  }
}
