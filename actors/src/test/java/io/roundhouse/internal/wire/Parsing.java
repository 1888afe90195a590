package io.roundhouse.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.roundhouse.internal.transport.TransportException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** What every parser owes to bytes from another rank. */
public final class Parsing {
  /** A card's longest text takes 192 KiB to read. */
  private static final long MOST_ALLOCATED_BYTES = 512 * 1024;

  private Parsing() {}

  /** Random bytes seldom get past a parser's first check, so most are damaged good ones. */
  public static Arbitrary<byte[]> damaged(Arbitrary<byte[]> good) {
    Arbitrary<byte[]> changed = Combinators.combine(good, Arbitraries.longs()).as(Parsing::damage);
    return Arbitraries.oneOf(
        changed, changed, Arbitraries.bytes().array(byte[].class).ofMaxSize(80));
  }

  private static byte[] damage(byte[] good, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] bytes = good.clone();
    for (int left = random.nextInt(4); left > 0; left--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    return random.nextBoolean() ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length));
  }

  /** Returns the value, or nothing if the parser refused with these words. */
  public static <T> Optional<T> valueOrRefusal(
      Function<byte[], T> parser, byte[] bytes, String words) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    // The first call pays for loading classes.
    Optional<T> first = parse(parser, bytes, words);
    long before = threads.getCurrentThreadAllocatedBytes();
    Optional<T> second = parse(parser, bytes, words);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_ALLOCATED_BYTES);
    assertThat(second).isEqualTo(first);
    return second;
  }

  private static <T> Optional<T> parse(Function<byte[], T> parser, byte[] bytes, String words) {
    try {
      return Optional.of(parser.apply(bytes));
    } catch (TransportException refusal) {
      assertThat(refusal).hasMessageContaining(words);
      return Optional.empty();
    }
  }
}
