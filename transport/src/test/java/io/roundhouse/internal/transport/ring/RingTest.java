package io.roundhouse.internal.transport.ring;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Link;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RingTest {
  private static final int CAPACITY = 1024;
  private static final int LONGEST = CAPACITY / 4 - 8;

  private record Frame(long offset, int length, long position) {}

  private final MemorySegment mirror = Arena.ofAuto().allocate(CAPACITY, 8);
  private final RingWriter writer = new RingWriter(mirror);
  private final RingReader reader = new RingReader(CAPACITY);

  @Test
  void bothEndsAgreeAndUnacknowledgedFramesSurviveAcrossManyLaps() {
    SplittableRandom random = new SplittableRandom(1);
    Deque<Frame> unacknowledged = new ArrayDeque<>();
    while (reader.position() < 300 * CAPACITY) {
      int length = 1 + random.nextInt(LONGEST);
      long offset = writer.claim(length);
      if (offset == Link.NO_ROOM) {
        assertThat(reader.position() - writer.credited()).isGreaterThan(CAPACITY / 2);
        credit(unacknowledged.remove().position());
      } else {
        mirror.asSlice(offset, length).fill((byte) length);
        if (random.nextInt(4) > 0) {
          assertThat(writer.commit()).isEqualTo(length);
          assertThat(reader.accept(length)).isEqualTo(offset);
          assertThat(offset % 8).isZero();
          unacknowledged.add(new Frame(offset, length, reader.position()));
        }
      }
      assertThat(walk()).isEqualTo(List.copyOf(unacknowledged));
      for (Frame frame : unacknowledged) {
        assertThat(mirror.asSlice(frame.offset(), frame.length()).toArray(JAVA_BYTE))
            .containsOnly((byte) frame.length());
      }
    }
  }

  @Test
  void fillsToTheLastByteAndNoFurther() {
    for (int index = 0; index < 4; index++) {
      send(LONGEST);
    }
    assertThat(writer.claim(1)).isEqualTo(Link.NO_ROOM);
    assertThat(reader.accept(1)).isEqualTo(RingReader.OVERRUN);
    credit(CAPACITY / 4);
    assertThat(writer.claim(LONGEST)).isEqualTo(8);
  }

  @Test
  void mergesReleasesIntoOneCredit() {
    send(8);
    send(8);
    assertThat(reader.owesCredit()).isFalse();
    reader.release(32);
    reader.release(16);
    assertThat(reader.owesCredit()).isTrue();
    assertThat(reader.takeCredit()).isEqualTo(32);
    assertThat(reader.owesCredit()).isFalse();
  }

  @Test
  void refusesPositionsThatCannotBe() {
    send(8);
    assertThat(writer.credit(24)).isFalse();
    credit(16);
    assertThat(writer.credit(8)).isFalse();
    assertThatThrownBy(() -> reader.release(24)).hasMessageContaining("arrived up to 16");
  }

  @Test
  void refusesBadSizesAndACommitWithoutAClaim() {
    assertThatThrownBy(() -> writer.claim(0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> writer.claim(LONGEST + 1)).hasMessageContaining("249 bytes");
    assertThat(reader.accept(0)).isEqualTo(RingReader.OVERRUN);
    assertThat(reader.accept(Integer.MAX_VALUE)).isEqualTo(RingReader.OVERRUN);
    assertThatThrownBy(() -> new RingReader(1000)).hasMessageContaining("power of two");
    send(8);
    assertThatThrownBy(writer::commit).isInstanceOf(IllegalStateException.class);
  }

  private void send(int length) {
    assertThat(writer.claim(length)).isNotNegative().isEqualTo(reader.accept(writer.commit()));
  }

  private void credit(long position) {
    reader.release(position);
    assertThat(writer.credit(reader.takeCredit())).isTrue();
  }

  private List<Frame> walk() {
    List<Frame> frames = new ArrayList<>();
    writer.forEachUnacknowledged(
        (offset, length, position) -> frames.add(new Frame(offset, length, position)));
    return frames;
  }
}
