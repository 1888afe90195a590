package io.roundhouse.internal.transport.meeting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BootstrapTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  private final JobSecret secret = JobSecret.generate();
  private final RendezvousServer server = RendezvousServer.onLoopback(3, secret);

  @AfterEach
  void closeServer() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void givesEveryRankAllCards(boolean inProcess) {
    expectAllCards(job(inProcess));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeoutNamesTheRanksThatNeverCame(boolean inProcess) {
    List<Bootstrap> job = job(inProcess);
    assertThatThrownBy(() -> job.get(1).allgather(card(1), Duration.ofMillis(50)))
        .hasMessage("ranks 0, 2 did not join the job within 0.05 s");
    assertThatThrownBy(() -> job.get(0).allgather(card(0), LONG))
        .hasMessageContaining("ranks 0, 2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void canBeInterrupted(boolean inProcess) throws InterruptedException {
    Bootstrap rank = job(inProcess).getFirst();
    CompletableFuture<String> outcome = new CompletableFuture<>();
    Thread thread =
        Thread.ofPlatform()
            .start(
                () -> {
                  try {
                    rank.allgather(card(0), LONG);
                  } catch (TransportException e) {
                    outcome.complete(Thread.interrupted() + " " + e.getMessage());
                  }
                });
    thread.join(100);
    thread.interrupt();
    assertThat(outcome.join()).startsWith("true rank 0 was interrupted");
  }

  @Test
  void closingARankFailsTheOthersInProcess() {
    List<Bootstrap> job = job(true);
    var waiting = gather(job.get(0));
    job.get(2).close();
    assertThatThrownBy(waiting::join).hasMessageContaining("rank 2 closed before");
  }

  @Test
  void anEarlyExitFailsTheOthers() {
    List<Bootstrap> job = job(false);
    var waiting = gather(job.get(0));
    server.rankExited(2);
    assertThatThrownBy(waiting::join)
        .hasMessageEndingWith("rank 2 exited before it joined the job");
  }

  @Test
  void strangersDisturbNothing() throws IOException {
    List<Socket> silent = new ArrayList<>();
    try (Socket garbage = connect()) {
      garbage.getOutputStream().write(new byte[56]);
      assertThat(garbage.getInputStream().readAllBytes()).as("the challenge alone").hasSize(16);
      for (int count = 0; count < Handshake.SPARE_CONNECTIONS + 4; count++) {
        silent.add(connect());
      }
      assertThat(silent.getFirst().getInputStream().readAllBytes()).hasSizeLessThanOrEqualTo(16);
      Bootstrap impostor =
          Bootstraps.fromEnvironment(
              new Variables(server.environment(0)), TestPort.SETTINGS, JobSecret::generate);
      assertThatThrownBy(() -> impostor.allgather(card(1), LONG))
          .hasMessageContaining("secret is wrong");
      expectAllCards(job(false));
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  @Test
  void findsTheServerBehindWrongAndDeadAddresses() throws IOException {
    try (RendezvousServer wrong = RendezvousServer.onLoopback(3, JobSecret.generate());
        ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
        Socket refusing = new Socket()) {
      refusing.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String decoys =
          "localhost:%d,localhost:%d,%s,"
              .formatted(
                  silent.getLocalPort(),
                  refusing.getLocalPort(),
                  wrong.environment(0).get(Variables.RENDEZVOUS));
      List<Bootstrap> job = new ArrayList<>();
      for (int rank = 0; rank < 3; rank++) {
        Map<String, String> env = new HashMap<>(server.environment(rank));
        env.compute(Variables.RENDEZVOUS, (_, right) -> decoys + right + "," + right);
        job.add(Bootstraps.fromEnvironment(new Variables(env), TestPort.SETTINGS, () -> secret));
      }
      expectAllCards(job);
    }
  }

  @Test
  void offersEveryAddressOfThisHostAndLoopbackLast() {
    try (RendezvousServer everywhere = RendezvousServer.onAllInterfaces(1, secret)) {
      Map<String, String> env = new HashMap<>(everywhere.environment(0));
      List<HostAndPort> addresses = HostAndPort.parseAll("it", env.get(Variables.RENDEZVOUS));
      assertThat(addresses).hasSameSizeAs(OwnAddresses.list());
      assertThat(HostAndPort.sharedLoopback(List.of(addresses.getLast()))).isPresent();
      env.put(Variables.RENDEZVOUS, addresses.getLast().toString());
      try (Bootstrap rank =
          Bootstraps.fromEnvironment(new Variables(env), TestPort.SETTINGS, () -> secret)) {
        assertThat(rank.allgather(card(1), LONG)).containsExactly(card(1));
      }
    }
  }

  @Test
  void namesBothWireVersions() throws IOException {
    Handshake newer = new Handshake(secret, 99, 1, true, Handshake.SERVER);
    try (Socket socket = connect()) {
      newer.run(new DataInputStream(socket.getInputStream()), socket.getOutputStream());
      assertThatThrownBy(newer::requireSameVersion).hasMessageContaining("rank 1 speaks 99");
      assertThatThrownBy(gather(job(false).getFirst())::join)
          .hasMessageContaining("rank 1 speaks wire version 99");
    }
  }

  @Test
  void refusesAnOversizedCardBeforeReadingIt() throws IOException {
    try (Socket socket = connect()) {
      DataInputStream input = new DataInputStream(socket.getInputStream());
      DataOutputStream output = new DataOutputStream(socket.getOutputStream());
      Handshake.ofCaller(secret, 0, Handshake.SERVER).run(input, output);
      output.writeInt(3);
      output.writeLong(1000);
      output.writeLong(0);
      output.writeInt(Integer.MAX_VALUE);
      assertThatThrownBy(() -> RendezvousWire.readReply(input, 3))
          .hasMessageContaining("up to 65536 bytes");
    }
  }

  @Test
  void refusesARankOfAnotherJobSize() {
    Map<String, String> env = new HashMap<>(server.environment(0));
    env.put(Variables.SIZE, "4");
    assertThatThrownBy(
            gather(Bootstraps.fromEnvironment(new Variables(env), TestPort.SETTINGS, () -> secret))
                ::join)
        .hasMessageEndingWith("rank 0 of 4 came to a job of 3 ranks");
  }

  @Test
  void anAnswerIsGoodOnlyForItsAddressee() {
    Handshake caller = Handshake.ofCaller(secret, 0, 1);
    Handshake otherRank = Handshake.ofCallee(secret, 2);
    otherRank.receive(caller.opening());
    byte[] answer = caller.receive(otherRank.opening());
    assertThatThrownBy(() -> otherRank.receive(answer)).hasMessageContaining("does not know");
  }

  @Test
  void aCallerRefusesItsOwnAnswerEchoed() {
    Handshake caller = Handshake.ofCaller(secret, 0, 0);
    byte[] answer = caller.receive(caller.opening());
    assertThatThrownBy(() -> caller.receive(answer)).hasMessageContaining("does not know");
  }

  @Test
  void withoutVariablesAJobHasOneRank() {
    try (Bootstrap alone = Bootstraps.fromEnvironment(Map.of("HOME", "/"), TestPort.SETTINGS)) {
      assertThat(alone.size()).isOne();
      assertThat(alone.allgather(card(0), Duration.ZERO)).containsExactly(card(0));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ROUNDHOUSE_RANK, , lacks ROUNDHOUSE_RANK",
    "ROUNDHOUSE_RANK, 3, ROUNDHOUSE_RANK must be a whole number from 0 to 2",
    "ROUNDHOUSE_SIZE, many, ROUNDHOUSE_SIZE must be a whole number",
    "ROUNDHOUSE_SIZE, 99999999999, ROUNDHOUSE_SIZE must be a whole number",
    "ROUNDHOUSE_RENDEZVOUS, localhost, must be host:port",
    "ROUNDHOUSE_RENDEZVOUS, localhost:0, the port in ROUNDHOUSE_RENDEZVOUS",
    "ROUNDHOUSE_SECRET, abc, ROUNDHOUSE_SECRET must be"
  })
  void namesABadVariable(String variable, String value, String message) {
    Map<String, String> env = new HashMap<>(server.environment(0));
    env.compute(variable, (_, _) -> value);
    assertThatThrownBy(
            () -> Bootstraps.fromEnvironment(new Variables(env), TestPort.SETTINGS, () -> secret))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsTheSecretsLineAndNoMore() throws IOException {
    InputStream input = stream("\uFEFF" + secret.toLine() + " \r\nrest");
    assertThat(JobSecret.readLine(input).toLine()).isEqualTo(secret.toLine());
    assertThat(input.readAllBytes()).asString(UTF_8).isEqualTo("rest");
    assertThat(secret.toString()).doesNotContain(secret.toLine());
    assertThatThrownBy(() -> JobSecret.readLine(stream(""))).hasMessageEndingWith("is empty");
    assertThatThrownBy(() -> JobSecret.readLine(stream("a".repeat(1000))))
        .hasMessageEndingWith("is something else");
  }

  private List<Bootstrap> job(boolean inProcess) {
    return inProcess
        ? Bootstraps.inProcess(3)
        : List.of(0, 1, 2).stream()
            .map(
                rank ->
                    Bootstraps.fromEnvironment(
                        new Variables(server.environment(rank)), TestPort.SETTINGS, () -> secret))
            .toList();
  }

  private Socket connect() throws IOException {
    String address = server.environment(0).get(Variables.RENDEZVOUS);
    int port = Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }

  private static void expectAllCards(List<Bootstrap> job) {
    for (var cards : job.stream().map(BootstrapTest::gather).toList()) {
      assertThat(cards.join()).containsExactly(card(0), card(1), card(2));
    }
  }

  private static CompletableFuture<List<byte[]>> gather(Bootstrap rank) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (rank) {
            List<byte[]> first = rank.allgather(new byte[] {(byte) rank.rank()}, LONG);
            assertThat(first).containsExactly(new byte[] {0}, new byte[] {1}, new byte[] {2});
            return rank.allgather(card(rank.rank()), LONG);
          }
        },
        task -> Thread.ofPlatform().daemon().start(task));
  }

  private static byte[] card(int rank) {
    return "card".repeat(rank * 5000).getBytes(UTF_8);
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
