package io.roundhouse.internal.transport.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Deadline;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PmiTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  @ParameterizedTest
  @ValueSource(ints = {32, 1024, 4096})
  void onlyTheTicketGoesThroughPmiAndWithinItsLimits(int maxValue) {
    try (FakePmiLauncher launcher = new FakePmiLauncher(3, maxValue)) {
      var secrets =
          IntStream.range(0, 3).mapToObj(rank -> inThread(() -> runRank(launcher, rank))).toList();
      assertThat(secrets.stream().map(CompletableFuture::join).distinct()).hasSize(1);
      assertThat(launcher.requests).filteredOn("cmd=finalize"::equals).hasSize(3);
      assertThat(launcher.requests)
          .filteredOn(request -> request.contains("key="))
          .isNotEmpty()
          .allMatch(request -> request.contains("key=rh-ticket"));
    }
  }

  @Test
  void aRankThatNeverStartedDoesNotFinalize() {
    try (FakePmiLauncher launcher = new FakePmiLauncher(1, 1024)) {
      join(0, 1, launcher.connect()).close();
      assertThat(launcher.requests).contains("cmd=barrier_in").doesNotContain("cmd=finalize");
    }
  }

  @Test
  void finalizesOnAnInterruptedThread() {
    try (FakePmiLauncher launcher = new FakePmiLauncher(1, 1024)) {
      Bootstrap rank = join(0, 1, launcher.connect());
      rank.onJobStarted();
      Thread.currentThread().interrupt();
      rank.close();
      assertThat(Thread.interrupted()).isTrue();
      assertThat(launcher.requests).endsWith("cmd=finalize");
    }
  }

  @Test
  void aBarrierEndsAtTheDeadlineOnAnInterruptAndOnCancelling() throws InterruptedException {
    try (FakePmiLauncher launcher = new FakePmiLauncher(4, 1024)) {
      PmiConnection late = new PmiConnection(0, launcher.connect());
      assertThatThrownBy(() -> barrier(late, Duration.ofMillis(100)))
          .hasMessageStartingWith("some ranks did not join the job within 0.1 s");

      PmiConnection cancelled = new PmiConnection(1, launcher.connect());
      var waiting = inThread(() -> barrier(cancelled, LONG));
      PmiConnection interrupted = new PmiConnection(2, launcher.connect());
      Thread self = Thread.currentThread();
      Thread interrupter =
          Thread.ofPlatform()
              .start(
                  () -> {
                    LockSupport.parkNanos(100_000_000);
                    self.interrupt();
                  });
      assertThatThrownBy(() -> barrier(interrupted, LONG))
          .hasMessageStartingWith("rank 2 was interrupted");
      assertThat(Thread.interrupted()).isTrue();
      interrupter.join();
      cancelled.close();
      assertThatThrownBy(waiting::join).hasMessageContaining("rank 1 closed");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "init, cmd=response_to_init rc=-1, refused a PMI request",
    "init, HTTP/1.1 400, lacks cmd",
    "get_maxes, cmd=maxes keylen_max=64 vallen_max=lots, no number for vallen_max",
    "get_maxes, cmd=maxes keylen_max=4 vallen_max=1024, limits are too small",
    "get_maxes, cmd=maxes keylen_max=64 vallen_max=2, limits are too small",
    "get_my_kvsname, cmd=my_kvsname, lacks kvsname",
    "barrier_in, cmd=put_result, is not cmd=barrier_out",
    "get, cmd=get_result value=labc, is not what a rank has put",
    "get, cmd=get_result value=l00, not a whole ticket"
  })
  void namesAMalformedReply(String command, String reply, String message) {
    try (FakePmiLauncher launcher = new FakePmiLauncher(1, 1024)) {
      launcher.wrongReplies.put(command, reply);
      assertThatThrownBy(() -> join(command.equals("get") ? 1 : 0, 1, launcher.connect()))
          .isInstanceOf(TransportException.class)
          .hasMessageContaining(message);
    }
  }

  @Test
  void refusesAnEndlessReply() {
    try (FakePmiLauncher launcher = new FakePmiLauncher(1, 1024)) {
      launcher.wrongReplies.put("init", "x".repeat(20_000));
      assertThatThrownBy(() -> join(0, 1, launcher.connect()))
          .hasMessageContaining("no end within 8192 bytes");
    }
  }

  @Test
  void namesADescriptorThatIsNoSocket() {
    try (EventFd other = new EventFd()) {
      assertThatThrownBy(() -> join(0, 2, new InheritedSocket(other.descriptor())))
          .hasMessageContaining("cannot talk to its launcher on PMI_FD=" + other.descriptor());
    }
  }

  @Test
  void parsesFieldsInAnyOrderAndSpacing() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      String value = word(random, "abc=019_-;");
      List<String> fields = new ArrayList<>(List.of("cmd=get_result", "value=" + value));
      for (String optional : List.of("rc=0", "msg=all is well", "x" + word(random, "yz") + "=1")) {
        if (random.nextBoolean()) {
          fields.add(optional);
        }
      }
      Collections.shuffle(fields, random);
      String line = String.join(word(random, " \t"), fields) + word(random, " \r").substring(1);
      assertThat(PmiReply.parse(line, "get_result").text("value")).as(line).isEqualTo(value);
    }
  }

  @Test
  void aDamagedReplyIsReadOrRefusedWithoutShowingItsValue() {
    Random random = new Random(2);
    String secret = JobSecret.generate().toLine();
    int refusals = 0;
    for (int trial = 0; trial < 2000; trial++) {
      StringBuilder line = new StringBuilder("cmd=get_result rc=0 value=l" + secret);
      for (int damage = random.nextInt(4); damage >= 0; damage--) {
        line.setCharAt(random.nextInt(line.length()), (char) random.nextInt(256));
      }
      try {
        assertThat(PmiReply.parse(line.toString(), "get_result").text("value")).isNotEmpty();
      } catch (TransportException e) {
        refusals++;
        assertThat(e.getMessage()).matches("\\p{Print}+").doesNotContainPattern("\\p{XDigit}{16}");
      }
    }
    assertThat(refusals).isBetween(1, 1999);
  }

  private static String runRank(FakePmiLauncher launcher, int rank) {
    try (Bootstrap bootstrap = join(rank, 3, launcher.connect())) {
      for (int round = 0; round < 2; round++) {
        assertThat(bootstrap.allgather(card(rank, round), LONG))
            .containsExactly(card(0, round), card(1, round), card(2, round));
      }
      bootstrap.onJobStarted();
      return bootstrap.secret().toLine();
    }
  }

  private static PmiReply barrier(PmiConnection connection, Duration timeout) {
    return connection.ask("barrier_in", "barrier_out", Deadline.after(timeout));
  }

  private static byte[] card(int rank, int round) {
    byte[] card = new byte[rank * 600 + round];
    new Random(10L * rank + round).nextBytes(card);
    return card;
  }

  private static String word(Random random, String alphabet) {
    StringBuilder word = new StringBuilder();
    for (int left = random.nextInt(12); left >= 0; left--) {
      word.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return word.toString();
  }

  private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> Thread.ofPlatform().daemon().start(task));
  }

  private static Bootstrap join(int rank, int size, InheritedSocket launcher) {
    return PmiBootstrap.join(
        rank,
        launcher,
        LONG,
        () -> RendezvousServer.onLoopback(size, JobSecret.generate()),
        _ -> {});
  }
}
