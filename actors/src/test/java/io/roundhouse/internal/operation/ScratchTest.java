package io.roundhouse.internal.operation;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class ScratchTest {
  @Test
  void itsMemoryServesEveryElementType() {
    Scratch scratch = new Scratch();
    MemorySegment first = ((Contiguous) scratch.of(ElementType.INT, 1 << 20)).segment();
    scratch.onRunEnded();
    assertThat(((Contiguous) scratch.of(ElementType.DOUBLE, 1 << 20)).segment()).isSameAs(first);
    scratch.free();
  }
}
