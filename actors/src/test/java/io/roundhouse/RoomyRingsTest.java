package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * On shared memory and TCP, middling messages need no receive unless the settings say otherwise.
 */
class RoomyRingsTest {
  @ParameterizedTest
  @CsvSource({
    "transports = shm, 61440, true",
    "transports = shm, 61444, false",
    "transports = tcp, 200000, true",
    "transports = tcp, 1048576, false",
    "'transports = tcp, messages.eager-limit = 8KiB', 8196, false",
    "'transports = tcp, messages.ring-size = 128KiB', 8196, false",
    "'transports = shm, messages.eager-limit = 8KiB', 8196, false",
    "'transports = shm, messages.ring-size = 128KiB', 8196, false"
  })
  void theEagerLimitFollowsTheTransport(String settings, int bytes, boolean isEager) {
    int[] data = Clusters.pattern(bytes / Integer.BYTES, 1);
    Clusters.of(2, settings)
        .run(
            world -> {
              // Enough to go round the ring.
              for (int i = 0; i < 12; i++) {
                world.barrier().join();
                if (world.rank() == 0) {
                  Request<Void> sent = world.send(Buffer.of(data), 1, 0);
                  world.send(Buffer.empty(), 1, 1).join();
                  assertThat(sent.isDone()).isEqualTo(isEager);
                  world.send(Buffer.empty(), 1, 2).join();
                  sent.join();
                } else {
                  world.receive(Buffer.empty(), 0, 1).join();
                  world.receive(Buffer.empty(), 0, 2).join();
                  int[] received = new int[data.length];
                  world.receive(Buffer.of(received), 0, 0).join();
                  assertThat(received).isEqualTo(data);
                }
              }
            });
  }

  @Test
  void middlingMessagesOnTcpLeaveSmallOnesTheirRoom() {
    // Each rank's share is 1 MiB.
    int smallOnes = 120;
    Clusters.of(2, "transports = tcp, messages.unexpected-payload = 2MiB")
        .run(
            world -> {
              int other = 1 - world.rank();
              world.barrier().join();
              List<Request<Void>> middling =
                  Stream.generate(() -> world.send(Buffer.of(new byte[100_000]), other, 0))
                      .limit(30)
                      .toList();
              for (int i = 0; i < smallOnes; i++) {
                world.send(Buffer.of(new byte[8192]), other, 1).join();
              }
              assertThat(middling).filteredOn(Request::isDone).hasSizeBetween(1, 5);
              world.barrier().join();
              for (int i = 0; i < middling.size() + smallOnes; i++) {
                world.receive(Buffer.of(new byte[100_000]), other, i < smallOnes ? 1 : 0).join();
              }
              middling.forEach(Request::join);
            });
  }
}
