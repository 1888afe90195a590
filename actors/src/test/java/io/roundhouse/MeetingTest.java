package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MeetingTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Config CONFIG = ConfigFactory.empty();

  private static <T> CompletableFuture<T> inRank(
      Rendezvous place, Function<Roundhouse, T> program) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Roundhouse job = Roundhouse.start(CONFIG, place)) {
            return program.apply(job);
          }
        },
        Thread.ofPlatform()::start);
  }

  private static int sumOfRanks(Roundhouse job) {
    return job.world().allreduce(job.world().rank(), Reduction.SUM).join();
  }

  @Test
  void aJobOutlivesTheMeetingThatRankZeroHeld() {
    Roundhouse first;
    List<CompletableFuture<Integer>> others;
    try (Meeting meeting = Meeting.open(3, LOOPBACK)) {
      String saved = "\uFEFF " + meeting.ticket() + "\r\n";
      others =
          Stream.of(1, 2)
              .map(rank -> inRank(Rendezvous.of(rank, saved), MeetingTest::sumOfRanks))
              .toList();
      first = Roundhouse.start(CONFIG, meeting.rendezvous());
    }

    try (first) {
      assertThat(sumOfRanks(first)).isEqualTo(3);
    }
    assertThat(others).map(CompletableFuture::join).containsExactly(3, 3);
  }

  @Test
  void aRankThatFailsTheJobGivesTheOthersItsCauseAndLeaksNothing() throws Exception {
    Clusters.of(2).run(world -> world.barrier().join());
    Leaks leaks = new Leaks();
    Function<Roundhouse, String> program =
        job -> {
          if (job.world().rank() == 1) {
            job.fail(new IOException("no disk"));
          }
          return catchThrowable(() -> sumOfRanks(job)).getMessage();
        };

    // The more ranks, the likelier that one ends while another still waits for it.
    try (Meeting driver = Meeting.open(8, LOOPBACK)) {
      List<CompletableFuture<String>> ranks =
          IntStream.range(0, 8)
              .mapToObj(rank -> inRank(Rendezvous.of(rank, driver.ticket()), program))
              .toList();

      assertThat(ranks)
          .map(CompletableFuture::join)
          .allMatch(
              message ->
                  message.contains("rank 1 has failed the job: java.io.IOException: no disk"));
    }
    leaks.assertNone();
  }

  @Test
  void aClosedMeetingFailsALateRankAtOnce() {
    Meeting meeting = Meeting.open(2, LOOPBACK);
    meeting.close();

    assertThatThrownBy(() -> Roundhouse.start(CONFIG, Rendezvous.of(1, meeting.ticket())))
        .isInstanceOf(RoundhouseException.class)
        .hasMessageContaining("did not reach the rendezvous server");
  }

  @Test
  void wrongArgumentsAreNamedWithoutShowingTheSecret() {
    try (Meeting meeting = Meeting.open(2, LOOPBACK)) {
      String ticket = meeting.ticket();
      String secret = ticket.substring(ticket.indexOf('@') - 64, ticket.indexOf('@'));

      assertThatThrownBy(() -> Rendezvous.of(2, ticket))
          .hasMessage("A job of 2 ranks has no rank 2");
      assertThatThrownBy(() -> Rendezvous.of(1, ticket.substring(3)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("not a whole ticket")
          .hasMessageNotContaining(secret);
      assertThat(Rendezvous.of(1, ticket).toString()).doesNotContain(secret);
      assertThatThrownBy(() -> Meeting.open(0)).isInstanceOf(IllegalArgumentException.class);
    }
  }
}
