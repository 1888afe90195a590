package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class CongestionControlTest {
  private static String ofSocketWith(Optional<String> wanted) {
    try (TcpSocket socket = TcpSocket.unconnected()) {
      socket.useCongestionControl(CongestionControl.choose(wanted));
      return socket.congestionControl();
    }
  }

  @Test
  void takesTheNamedOneAndElseNeverBbr() {
    assertThat(ofSocketWith(Optional.of("reno"))).isEqualTo("reno");
    assertThat(ofSocketWith(Optional.empty())).isNotEmpty().doesNotStartWith("bbr");
  }

  @Test
  void namesTheSettingIfTheKernelLacksIt() {
    assertThatThrownBy(() -> CongestionControl.choose(Optional.of("nonesuch")))
        .hasMessageContaining("roundhouse.rails.congestion-control is nonesuch");
  }
}
