package io.roundhouse.internal.matching;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SequencerTest {
  @Test
  void framesTakeEffectOnceAndInOrder() {
    Sequencer sequencer = new Sequencer(0);
    MemorySegment ring = Payloads.allocate(64);
    List<Long> delivered = new ArrayList<>();
    for (long sequence : new long[] {2, 0, 0, 3, 2, 1, 3, 4}) {
      NoticeFrame frame = new NoticeFrame(sequence, new Notice.Closing(), 64);
      frame.writeTo(ring, 8);
      if (sequencer.admit(ring, 8, frame.frameBytes())) {
        delivered.add(sequence);
        for (MemorySegment early; (early = sequencer.next()) != null; ) {
          delivered.add(Frames.sequence(early, 0));
        }
      }
    }
    assertThat(delivered).containsExactly(0L, 1L, 2L, 3L, 4L);
  }
}
