package io.roundhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RendezvousTest {
  private static final String SECRET = "a phrase that is long enough";

  @Test
  void threadsMeetOnLoopback() throws IOException {
    int port = freePort();
    var sums =
        Stream.of(
                Rendezvous.of(2, 3, "localhost:" + port, "\uFEFF" + SECRET + "\r\n"),
                Rendezvous.of(
                    1,
                    3,
                    new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port),
                    SECRET.getBytes(UTF_8)),
                Rendezvous.of(0, 3, "127.0.0.1:" + port, SECRET))
            .map(
                rank ->
                    CompletableFuture.supplyAsync(
                        () -> sumOfRanks(rank), task -> Thread.ofPlatform().daemon().start(task)))
            .toList();
    assertThat(sums).allSatisfy(sum -> assertThat(sum.join()).isEqualTo(3));
  }

  @Test
  void theDeadlineNamesWhoNeverCame() throws IOException {
    String address = "127.0.0.1:" + freePort();
    Config brief = ConfigFactory.parseString("roundhouse.timeouts.start = 100ms");
    assertThatThrownBy(() -> Roundhouse.start(brief, Rendezvous.of(0, 3, address, SECRET)))
        .isInstanceOf(RoundhouseException.class)
        .hasMessageEndingWith("ranks 1, 2 did not join the job at " + address + " within 0.1 s");
  }

  @Test
  void hidesTheSecret() {
    assertThat(Rendezvous.of(1, 2, "[::1]:7400", SECRET))
        .hasToString("Rendezvous[rank 1 of 2 at [::1]:7400]");
  }

  @Test
  void namesABadArgument() {
    expectRefusal(() -> Rendezvous.of(2, 2, "localhost:1", SECRET), "no rank 2");
    expectRefusal(() -> Rendezvous.of(0, 0, "localhost:1", SECRET), "ranks, not 0");
    expectRefusal(() -> Rendezvous.of(0, 2, "localhost", SECRET), "must be host:port");
    expectRefusal(() -> Rendezvous.of(0, 2, "localhost:1", "short"), "too short");
    expectRefusal(() -> Rendezvous.of(0, 2, new InetSocketAddress(0), new byte[16]), "a port");
  }

  private static void expectRefusal(Runnable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }

  private static int sumOfRanks(Rendezvous rendezvous) {
    try (Roundhouse job = Roundhouse.start(ConfigFactory.empty(), rendezvous)) {
      int[] sum = {job.world().rank()};
      job.world().allreduce(Buffer.of(sum), Reduction.SUM).join();
      return sum[0];
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
