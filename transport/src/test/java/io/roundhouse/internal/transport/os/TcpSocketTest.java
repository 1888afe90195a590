package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TcpSocketTest {
  private static final int TIMER_FIELD = 5;
  private static final String KEEPALIVE_TIMER = "02";

  @Test
  void anIdleConnectionIsProbedWithinAMinute() throws IOException {
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        TcpSocket _ = TcpSocket.dial(new InetSocketAddress(loopback, server.getLocalPort()), null);
        Socket accepted = server.accept()) {
      String ends =
          "0100007F:%04X 0100007F:%04X".formatted(accepted.getPort(), server.getLocalPort());
      String line =
          Files.readAllLines(Path.of("/proc/net/tcp")).stream()
              .filter(it -> it.contains(ends))
              .findAny()
              .orElseThrow();
      String[] timer = line.strip().split(" +", -1)[TIMER_FIELD].split(":", -1);

      assertThat(timer[0]).isEqualTo(KEEPALIVE_TIMER);
      assertThat(Long.parseLong(timer[1], 16))
          .as("hundredths of a second")
          .isLessThanOrEqualTo(6000);
    }
  }
}
