package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.TransportException;
import org.junit.jupiter.api.Test;

class ErrnoTest {
  @Test
  void tooManyDescriptorsInFlightAreNotThePeersFault() {
    TransportException tooManyReferences = Errno.exception("", 109);
    assertThat(tooManyReferences.isLocal()).isTrue();
    assertThat(tooManyReferences).hasMessageContaining("ulimit -n");
  }
}
