package io.roundhouse.internal.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SequencerTest {
  private final Sequencer sequencer = new Sequencer(0);
  private final FrameMemory ring = new FrameMemory(new byte[1024]);
  private final List<Long> delivered = new ArrayList<>();
  private int offset;

  @Test
  void framesTakeEffectOnceAndInOrder() {
    for (long sequence : new long[] {2, 0, 0, 3, 2, 1, 3, 4}) {
      arrive(sequence);
    }
    assertThat(delivered).containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void framesThatWaitOutliveTheReleaseOfTheirRing() {
    arrive(2);
    arrive(1);
    ring.segment().fill((byte) -1);
    arrive(0);
    assertThat(delivered).containsExactly(0L, 1L, 2L);
  }

  private void arrive(long sequence) {
    NoticeFrame frame = new NoticeFrame(sequence, new Notice.Closing(), 64);
    offset += 64;
    frame.writeTo(ring, offset);
    if (sequence != sequencer.expected()) {
      sequencer.keep(0, ring, offset, frame.frameBytes());
      return;
    }
    delivered.add(sequence);
    for (Sequencer.Early next; (next = sequencer.advance()) != null; ) {
      delivered.add(Frames.sequence(next.frame(), 0));
    }
  }
}
