package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodecTest {
  enum Colour {
    RED {
      @Override
      public String toString() {
        return "red";
      }
    }
  }

  sealed interface Figure extends Serializable {}

  record Dot(double x) implements Figure {}

  record Label(String text) implements Serializable {}

  record Stranger() implements Serializable {}

  @SuppressWarnings("ArrayRecordComponent")
  record Drawing(
      List<Figure> figures,
      Map<Colour, Set<Label>> labels,
      Label[][] grid,
      int[] counts,
      Instant made,
      BigDecimal price,
      Object extra)
      implements Serializable {}

  @Test
  void aRecordThatIsNotSerializableIsRefusedAtOnce() {
    record Plain() {}

    assertThatThrownBy(() -> Codec.serializable(Plain.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Plain must implement Serializable");
  }

  @Test
  void theBytesOfAnotherCodecAreRefusedWithBothTypes() {
    byte[] label = Codec.serializable(Label.class).encode(new Label("a"));

    assertThatThrownBy(() -> Codec.serializable(Dot.class).decode(label))
        .hasMessageContainingAll("Label is not allowed", "a codec for " + Dot.class.getName());
  }

  private static Drawing drawing(Object extra) {
    return new Drawing(
        List.of(new Dot(1)),
        new EnumMap<>(Map.of(Colour.RED, new HashSet<>(Set.of(new Label("a"))))),
        new Label[][] {{new Label("b")}},
        new int[] {3},
        Instant.EPOCH,
        BigDecimal.TEN,
        extra);
  }

  @Test
  void admitsTheTypesOfFieldsAndPlainCollections() {
    Codec<Drawing> codec = Codec.serializable(Drawing.class);
    for (Object extra :
        List.of(
            1L,
            Arrays.asList("a", 'b'),
            new TreeMap<>(Map.of(1, 2)),
            new HashMap<>(),
            Stream.of(1).toList(),
            Collections.unmodifiableList(new ArrayList<>(List.of(1))),
            EnumSet.of(Colour.RED),
            new ArrayDeque<>())) {
      assertThat(codec.decode(codec.encode(drawing(extra))))
          .usingRecursiveComparison()
          .isEqualTo(drawing(extra));
    }
  }

  @Test
  void refusesAnyOtherClassByNameUnlessItIsAllowed() {
    Codec<Drawing> codec = Codec.serializable(Drawing.class);
    for (Object extra : List.of(new Stranger(), List.of(new Stranger()), new Stranger[0])) {
      byte[] bytes = codec.encode(drawing(extra));
      assertThatThrownBy(() -> codec.decode(bytes))
          .hasMessageContainingAll(Stranger.class.getName(), "not allowed");
      assertThat(Codec.serializable(Drawing.class, Stranger.class).decode(bytes).made())
          .isEqualTo(Instant.EPOCH);
    }
    assertThatThrownBy(() -> codec.decode(codec.encode(drawing(new Random()))))
        .hasMessageContaining("java.util.Random");
  }

  @Test
  void refusesDamagedBytesWithoutAllocatingWhatTheyClaim() {
    Codec<long[]> codec = Codec.serializable(long[].class);
    byte[] bytes = codec.encode(new long[0]);
    ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, Integer.MAX_VALUE - 8);

    assertThatThrownBy(() -> codec.decode(bytes)).hasMessageContaining("cannot hold an array");
    assertThatThrownBy(() -> codec.decode(new byte[] {1, 2, 3, 4}))
        .hasMessageContaining("invalid stream header");
    assertThatThrownBy(() -> Codec.STRING.decode(new byte[] {(byte) 0xff}))
        .hasMessageContaining("UTF-8");
    assertThat(Codec.STRING.decode(Codec.STRING.encode("π 🚂"))).isEqualTo("π 🚂");
  }

  record Outcome(Throwable error, ConcurrentHashMap<String, LongAdder> counts)
      implements Serializable {}

  static final class Foreign extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void declaredTypesBringTheClassesThatTheyAreWrittenAs() {
    Codec<Outcome> codec = Codec.serializable(Outcome.class);
    ConcurrentHashMap<String, LongAdder> counts =
        new ConcurrentHashMap<>(Map.of("a", new LongAdder()));
    counts.get("a").add(7);
    Throwable error = new UncheckedIOException(new NoSuchFileException("in.dat"));
    error.addSuppressed(new TimedOutException("late"));
    Outcome copy = codec.decode(codec.encode(new Outcome(error, counts)));
    assertThat(copy.error())
        .hasRootCauseMessage("in.dat")
        .hasSuppressedException(new TimedOutException("late"));
    assertThat(copy.counts().get("a").sum()).isEqualTo(7);
    assertThatThrownBy(() -> codec.decode(codec.encode(new Outcome(new Foreign(), counts))))
        .hasMessageContaining("CodecTest$Foreign is not allowed");
  }
}
