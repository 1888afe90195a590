package io.roundhouse.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportContract;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import org.junit.jupiter.api.Test;

class InProcessTransportTest extends TransportContract {
  @Override
  protected Transport transport() {
    return new InProcessTransport(Bootstrap.THIS_JVM);
  }

  @Test
  void anEndThatHasBeenClosedCannotBeReached() {
    Link near = open(0).port.createLink(1, 0);
    Link far = open(1).port.createLink(0, 0);
    far.close();

    assertThatThrownBy(() -> near.connect(far.offer()))
        .isInstanceOf(TransportException.class)
        .hasMessage("rank 1 has closed its end of the link");
  }
}
