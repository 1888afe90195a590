package io.roundhouse;

import static io.roundhouse.GuardedOperand.OFFSET;
import static io.roundhouse.SerialReductions.canonical;
import static io.roundhouse.SerialReductions.encode;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.roundhouse.GuardedOperand.Layout;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.reduction.Arithmetic;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionTest {
  private static final List<Reduction> ELEMENTWISE =
      List.of(
          Reduction.SUM,
          Reduction.PRODUCT,
          Reduction.MIN,
          Reduction.MAX,
          Reduction.AND,
          Reduction.OR,
          Reduction.XOR);
  private static final List<Reduction> LOCATING =
      List.of(Reduction.MIN_LOCATION, Reduction.MAX_LOCATION);
  private static final Reduction.Operator KEEP_LEFT = (left, _, result) -> result.copyFrom(left);

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource
  void builtInsMatchASerialLoop(ElementType type) {
    for (Reduction reduction : ELEMENTWISE.subList(0, SerialReductions.isFloating(type) ? 4 : 7)) {
      // The sum also runs over more than one block; the others share that code.
      int longest = reduction == Reduction.SUM ? 8192 / type.bytes() + 3 : 67;
      for (int count : new int[] {0, 1, 15, longest}) {
        byte[] left = SerialReductions.randomElements(type, count, random);
        byte[] right = SerialReductions.randomElements(type, count, random);
        check(reduction, type, left, right, SerialReductions.combine(reduction, type, left, right));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT16", "BFLOAT16"})
  void halfPrecisionRoundsTiesToEven(ElementType type) {
    double big = type == ElementType.FLOAT16 ? 2048 : 256;

    check(
        Reduction.SUM,
        type,
        encode(type, big, big + 2, -big),
        encode(type, 1, 1, -1.5),
        encode(type, big, big + 4, -big - 2));
  }

  @ParameterizedTest
  @EnumSource
  void locationsFollowTheExtremeAndTiesTakeTheLower(ElementType type) {
    byte[] left = encode(type, -1, 7, 5, 1, 3, 9, 3, 2);
    byte[] right = encode(type, 2, 4, -4, 6, 3, 8, 3, 5);

    check(Reduction.MIN_LOCATION, type, left, right, encode(type, -1, 7, -4, 6, 3, 8, 3, 2));
    check(Reduction.MAX_LOCATION, type, left, right, encode(type, 2, 4, 5, 1, 3, 8, 3, 2));
  }

  @ParameterizedTest
  @EnumSource
  void longRunsOfPairsMatchASerialLoop(ElementType type) {
    // Few values make many ties. A NaN or a negative zero sends its block down another path.
    double[] plain = {0, 1, -1, 2, -100, 100, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    double[] irregular = {0, -0.0, 1, Double.NaN};
    int count = 4096 / type.bytes() + 22;
    byte[][] sides = new byte[2][];
    for (int side = 0; side < 2; side++) {
      double[] values = new double[count];
      Arrays.setAll(values, i -> pick(i < count - 22 ? plain : irregular));
      sides[side] = encode(type, values);
    }

    for (Reduction reduction : LOCATING) {
      byte[] expected = SerialReductions.locate(reduction, type, sides[0], sides[1]);
      check(reduction, type, sides[0], sides[1], expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void runsOfAnyBitsMatchSingleUnits(ElementType type) {
    List<Reduction> reductions = new ArrayList<>(ELEMENTWISE.subList(0, 4));
    reductions.addAll(LOCATING);
    // Every 16-bit pattern is on the left, and the run ends within a word.
    int length = (2 << 16) + 6 * type.bytes();
    MemorySegment left = Arena.ofAuto().allocate(length, 8);
    for (int i = 0; i < length / 2; i++) {
      left.setAtIndex(JAVA_SHORT, i, (short) (type.bytes() == 2 ? i : random.nextInt()));
    }
    byte[] right = new byte[length];
    random.nextBytes(right);
    for (Reduction reduction : reductions) {
      Combiner combiner = reduction.arithmetic.combiner(type, false);
      GuardedOperand whole = GuardedOperand.of(Layout.ARRAY, type, right);
      GuardedOperand single = GuardedOperand.of(Layout.ARRAY, type, right);

      // Short enough that most runs of pairs have no NaN.
      int run = LOCATING.contains(reduction) ? 128 : length;
      combineInRuns(combiner, left, whole, run);
      combineInRuns(combiner, left, single, combiner.unitBytes());

      assertThat(Arrays.mismatch(canonical(type, whole.take()), canonical(type, single.take())))
          .as(reduction.toString())
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE"})
  void stagingMemoryMayComeRoundWithNewData(ElementType type) {
    int count = 2100;
    int length = count * type.bytes();
    MemorySegment slot = Arena.ofAuto().allocate(length + 16L, 8);
    for (int round = 0; round < 64; round++) {
      Reduction reduction = ELEMENTWISE.get(round % 4);
      int offset = new int[] {0, 16, 1}[round % 3];
      byte[] left = SerialReductions.randomElements(type, count, random);
      byte[] right = SerialReductions.randomElements(type, count, random);
      MemorySegment.copy(MemorySegment.ofArray(left), 0, slot, offset, length);
      GuardedOperand data = GuardedOperand.of(Layout.ARRAY, type, right);

      reduction
          .arithmetic
          .combiner(type, false)
          .combine(slot, offset, data.span(), OFFSET, data.span(), OFFSET, length, true);

      assertThat(canonical(type, data.take()))
          .isEqualTo(canonical(type, SerialReductions.combine(reduction, type, left, right)));
    }
  }

  @Test
  void locationsTreatNanAndZerosAlikeInEitherOrder() {
    ElementType type = ElementType.DOUBLE;
    byte[] a = encode(type, Double.NaN, 7, Double.NaN, 3, 0.0, 1);
    byte[] b = encode(type, 2, 4, Double.NaN, 2, -0.0, 5);
    byte[] expected = encode(type, Double.NaN, 7, Double.NaN, 2, -0.0, 1);

    check(Reduction.MIN_LOCATION, type, a, b, expected);
    check(Reduction.MIN_LOCATION, type, b, a, expected);
  }

  @Test
  void userDefinedGroupsStayWholeAndInOrder() {
    // Groups of 12 bytes do not divide a block, and the result depends on order and position.
    Reduction shuffle =
        Reduction.of(
            "shuffle",
            ElementType.INT,
            3,
            (left, right, result) -> {
              for (long i = 0; i < result.byteSize() / Integer.BYTES; i += 3) {
                result.setAtIndex(JAVA_INT, i, right.getAtIndex(JAVA_INT, i + 2));
                result.setAtIndex(JAVA_INT, i + 1, left.getAtIndex(JAVA_INT, i));
                result.setAtIndex(JAVA_INT, i + 2, right.getAtIndex(JAVA_INT, i));
              }
            });
    byte[] left = SerialReductions.randomElements(ElementType.INT, 3 * 700, random);
    byte[] right = SerialReductions.randomElements(ElementType.INT, 3 * 700, random);
    byte[] expected = new byte[left.length];
    for (int at = 0; at < left.length; at += 12) {
      System.arraycopy(right, at + 8, expected, at, 4);
      System.arraycopy(left, at, expected, at + 4, 4);
      System.arraycopy(right, at, expected, at + 8, 4);
    }

    check(shuffle, ElementType.INT, left, right, expected);
  }

  @Test
  void simpleFormsKeepTheirOperandsInOrder() {
    checkDifference(Reduction.ofDoubles("minus", (a, b) -> a - b), ElementType.DOUBLE);
    checkDifference(Reduction.ofLongs("minus", (a, b) -> a - b), ElementType.LONG);
  }

  @Test
  void refusesWhatDoesNotFit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Reduction.XOR.arithmetic.combiner(ElementType.BFLOAT16, false))
        .withMessageContaining("XOR is bitwise");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> Reduction.ofLongs("gcd", Math::min).arithmetic.combiner(ElementType.INT, false))
        .withMessageContaining("\"gcd\" is defined for LONG elements, not INT");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Reduction.of(" ", ElementType.INT, 1, KEEP_LEFT))
        .withMessageContaining("name");
    for (int size : new int[] {0, 513, Integer.MAX_VALUE}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Reduction.of("big", ElementType.LONG, size, KEEP_LEFT))
          .withMessageContaining("from 1 to 512");
    }
    assertThat(
            Reduction.of("big", ElementType.LONG, 512, KEEP_LEFT)
                .arithmetic
                .combiner(ElementType.LONG, false)
                .unitBytes())
        .isEqualTo(4096);
  }

  @Test
  void codesTellReductionsApart() {
    Reduction first = Reduction.of("first", ElementType.INT, 1, KEEP_LEFT);
    List<Reduction> others =
        List.of(
            first.commutative(),
            Reduction.of("first", ElementType.INT, 2, KEEP_LEFT),
            Reduction.of("other", ElementType.INT, 1, KEEP_LEFT),
            Reduction.MIN_LOCATION,
            Reduction.MAX_LOCATION);

    assertThat(first.arithmetic.code)
        .isBetween(256, 65535)
        .isEqualTo(Reduction.of("first", ElementType.INT, 1, KEEP_LEFT).arithmetic.code);
    assertThat(others)
        .extracting(op -> op.arithmetic.code)
        .doesNotHaveDuplicates()
        .doesNotContain(first.arithmetic.code);
    assertThat(ELEMENTWISE)
        .allSatisfy(
            op -> assertThat(Arithmetic.describe(op.arithmetic.code)).isEqualTo(op.toString()));
    assertThat(Arithmetic.describe(first.arithmetic.code)).contains("user-defined");
    assertThat(first.arithmetic.commutative).isFalse();
    assertThat(first.commutative().arithmetic.commutative).isTrue();
  }

  private double pick(double[] values) {
    return values[random.nextInt(values.length)];
  }

  private static void combineInRuns(
      Combiner combiner, MemorySegment arrived, GuardedOperand data, int run) {
    for (int at = 0; at < data.length(); at += run) {
      int step = Math.min(run, data.length() - at);
      combiner.combine(arrived, at, data.span(), OFFSET + at, data.span(), OFFSET + at, step, true);
    }
  }

  private static void checkDifference(Reduction minus, ElementType type) {
    check(minus, type, encode(type, 5, 1), encode(type, 3, 7), encode(type, 2, -6));
  }

  /** Tries both forms of combine, on each side, in and out of place, over all pairs of layouts. */
  private static void check(
      Reduction reduction, ElementType type, byte[] left, byte[] right, byte[] expected) {
    Combiner combiner = reduction.arithmetic.combiner(type, false);
    int length = left.length;
    byte[] wanted = canonical(type, expected);
    for (Layout first : Layout.values()) {
      for (Layout second : Layout.values()) {
        for (int variant = 0; variant < 8; variant++) {
          boolean staged = (variant & 1) != 0;
          boolean otherIsLeft = (variant & 2) != 0;
          boolean inPlace = (variant & 4) != 0;
          byte[] mine = otherIsLeft ? right : left;
          byte[] theirs = otherIsLeft ? left : right;
          GuardedOperand operand = GuardedOperand.of(first, type, mine);
          GuardedOperand target =
              inPlace ? operand : GuardedOperand.of(second, type, new byte[length]);
          String what =
              "%s of %s bytes, %s and %s, variant %s"
                  .formatted(reduction, length, first, second, variant);

          if (staged) {
            MemorySegment arrived = Arena.ofAuto().allocate(length + 8L, 8);
            MemorySegment.copy(MemorySegment.ofArray(theirs), 0, arrived, 8, length);
            combiner.combine(
                arrived, 8, operand.span(), OFFSET, target.span(), OFFSET, length, otherIsLeft);
          } else {
            GuardedOperand other = GuardedOperand.of(second, type, theirs);
            GuardedOperand a = otherIsLeft ? other : operand;
            GuardedOperand b = otherIsLeft ? operand : other;
            combiner.combine(a.span(), OFFSET, b.span(), OFFSET, target.span(), OFFSET, length);
            assertThat(other.take()).as(what).isEqualTo(theirs);
          }

          assertThat(Arrays.mismatch(canonical(type, target.take()), wanted))
              .as(what)
              .isEqualTo(-1);
          if (!inPlace) {
            assertThat(operand.take()).as(what).isEqualTo(mine);
          }
        }
      }
    }
  }
}
