package io.roundhouse.internal.transport.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TransportException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EpollTest {
  @Test
  void reportsDescriptorsUntilTheyAreClearedOrRemoved() {
    try (Epoll epoll = new Epoll();
        EventFd first = new EventFd();
        EventFd second = new EventFd()) {
      epoll.add(first.descriptor());
      epoll.add(second.descriptor());
      first.clear();
      assertThat(ready(epoll, 1)).isEmpty();
      first.signal();
      second.signal();
      assertThat(ready(epoll, -1))
          .containsExactlyInAnyOrder(first.descriptor(), second.descriptor());
      first.clear();
      assertThat(ready(epoll, -1)).containsExactly(second.descriptor());
      epoll.remove(second.descriptor());
      assertThat(ready(epoll, 0)).isEmpty();
    }
  }

  @Test
  void tellsADescriptorThatWasHungUpOnFromAReadableOne() throws IOException {
    List<Integer> broken = new ArrayList<>();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (Epoll epoll = new Epoll();
        Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(loopback, 0));
      try (TcpSocket refused =
          TcpSocket.dial(new InetSocketAddress(loopback, notListening.getLocalPort()), null)) {
        epoll.add(refused.descriptor());

        assertThat(epoll.await(-1, _ -> {}, broken::add)).isOne();
        assertThat(broken).containsExactly(refused.descriptor());
      }
    }
  }

  @Test
  void namesTheCallAndTheCauseOfAFailure() {
    try (Epoll epoll = new Epoll()) {
      assertThatThrownBy(() -> epoll.add(-1))
          .isInstanceOf(TransportException.class)
          .hasMessage("epoll_ctl failed: " + Errno.describe(9));
    }
  }

  @Test
  void descriptorsCloseOnExec() throws IOException {
    int memory = SharedMemory.create("test");
    try (EventFd event = new EventFd();
        EventFd copy = EventFd.duplicateOf(event.descriptor())) {
      for (int descriptor : List.of(memory, event.descriptor(), copy.descriptor())) {
        assertThat(Files.readString(Path.of("/proc/self/fdinfo/" + descriptor)))
            .containsPattern("flags:\\s+02\\d{6}\n");
      }
    } finally {
      Descriptors.close(memory);
    }
  }

  private static List<Integer> ready(Epoll epoll, int timeoutMillis) {
    List<Integer> ready = new ArrayList<>();
    assertThat(epoll.await(timeoutMillis, ready::add)).isEqualTo(ready.size());
    return ready;
  }
}
