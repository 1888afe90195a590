package io.roundhouse.internal.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.roster.Roster;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Starts a further job, with settings of its own, among the ranks of a running one. */
public final class NestedJob implements Bootstrap {
  private final Communicator outer;
  private final Agreement agreement;
  private final JobSecret secret;
  private final boolean isInOneJvm;
  private List<byte[]> cards = List.of();

  private NestedJob(Communicator outer, Agreement agreement) {
    this.outer = outer;
    this.agreement = agreement;
    this.secret =
        JobSecret.of(
            agreement.allgather(JobSecret.generate().toLine().getBytes(UTF_8)).getFirst(),
            "a nested job's secret");
    byte[] jvm = jvm().getBytes(UTF_8);
    isInOneJvm = agreement.allgather(jvm).stream().allMatch(other -> Arrays.equals(other, jvm));
  }

  /**
   * Collective over {@code outer}, whose ranks keep their numbers.
   *
   * @throws UnavailableException on every rank, if the job cannot start on one
   */
  public static Roundhouse start(Communicator outer, Config config) {
    return new NestedJob(outer, new Agreement(outer)).open(config);
  }

  /** Collective. The hosts and rails of a job with these settings, as rank 0 sees them. */
  public static Roster rosterOfRankZero(Communicator outer, Config config) {
    NestedJob job = new NestedJob(outer, new Agreement(outer));
    job.open(config).close();
    return new Roster(0, job.cards);
  }

  private Roundhouse open(Config config) {
    return agreement.open(
        () -> ScopedValue.where(Startup.BOOTSTRAP, this).call(() -> Roundhouse.start(config)),
        Roundhouse::close);
  }

  @Override
  public int rank() {
    return outer.rank();
  }

  @Override
  public int size() {
    return outer.size();
  }

  @Override
  public boolean isInOneJvm() {
    return isInOneJvm;
  }

  @Override
  public JobSecret secret() {
    return secret;
  }

  /** Needs no deadline: the outer job notices a rank that dies. */
  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    // The last exchange of a start is that of the cards.
    cards = agreement.allgather(card);
    return cards;
  }

  @Override
  public void close() {}
}
