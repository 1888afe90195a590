package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AverageTest {
  private static Buffer of(ElementType type, double... values) {
    if (type == ElementType.DOUBLE) {
      return Buffer.of(values.clone());
    }
    float[] floats = new float[values.length];
    short[] halves = new short[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
      halves[i] =
          type == ElementType.FLOAT16
              ? Float.floatToFloat16(floats[i])
              : (short) (Float.floatToIntBits(floats[i]) >> 16);
    }
    return type == ElementType.FLOAT ? Buffer.of(floats) : Buffer.of(halves, type);
  }

  private static void assertSame(Buffer actual, Buffer expected) {
    assertThat(actual.segment().toArray(ValueLayout.JAVA_BYTE))
        .isEqualTo(expected.segment().toArray(ValueLayout.JAVA_BYTE));
  }

  @ParameterizedTest
  @CsvSource({
    "FLOAT16, 0x1.ffcp15, 0x1p-24",
    "BFLOAT16, 0x1.fep127, 0x1p-133",
    "FLOAT, 0x1.fffffep127, 0x1p-149",
    "DOUBLE, 0x1.fffffffffffffp1023, 0x1p-1074"
  })
  void theLargestAndTheSmallestValuesSurviveSideBySide(
      ElementType type, double largest, double smallest) {
    Clusters.of(4)
        .run(
            world -> {
              for (int count : new int[] {5, 70_001}) {
                double[] mine = new double[count];
                double[] mean = new double[count];
                double[] own = {
                  largest,
                  -largest,
                  smallest,
                  world.rank() < 2 ? largest : -largest,
                  world.rank() == 3 ? Double.NEGATIVE_INFINITY : largest
                };
                System.arraycopy(own, 0, mine, count - 5, 5);
                System.arraycopy(
                    new double[] {largest, -largest, smallest, 0, Double.NEGATIVE_INFINITY},
                    0,
                    mean,
                    count - 5,
                    5);
                Buffer data = of(type, mine);
                Buffer result = of(type, new double[count]);
                world.reduce(data, result, Reduction.AVERAGE, 1).join();
                assertSame(result, of(type, world.rank() == 1 ? mean : new double[count]));
                assertSame(data, of(type, mine));
                world.allreduce(data, Reduction.AVERAGE).join();
                assertSame(data, of(type, mean));
              }
              double half = Math.scalb(1.0, Math.getExponent(largest));
              Buffer one = of(type, 0);
              world.scan(of(type, half), one, Reduction.AVERAGE).join();
              assertSame(one, of(type, half));
              Buffer four = of(type, half, half, half, half);
              world.reduceScatterBlock(four, four, Reduction.AVERAGE).join();
              assertSame(four.slice(0, 1), one);
              Buffer tiny = of(type, smallest);
              world.allreduce(tiny, Reduction.AVERAGE).join();
              assertSame(tiny, of(type, smallest));
            });
  }

  @Test
  void oneRanksLargeValueIsEnough() {
    Clusters.of(3)
        .run(
            world -> {
              assertThat(world.allreduce(Double.MAX_VALUE, Reduction.AVERAGE).join())
                  .isCloseTo(Double.MAX_VALUE, within(Math.ulp(Double.MAX_VALUE)));
              Buffer data = of(ElementType.FLOAT16, world.rank() == 0 ? 64_512 : 4608);
              world.allreduce(data, Reduction.AVERAGE).join();
              assertSame(data, of(ElementType.FLOAT16, 24_576));
            });
  }
}
