package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.schedules.Digest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A rank that does rounds of random operations, and repeats a round on the survivors. */
final class ChaosRank {
  static final String STOPPED = "stopped";

  private final ChaosPlan plan;
  private final Mishaps mishaps;
  private final Communicator world;
  private final Random own;
  private final List<Watched> started = new ArrayList<>();
  private final List<String> history = new ArrayList<>();
  private final List<Request<Void>> unreceived = new ArrayList<>();
  private Communicator team;
  private Communicator graph;
  private int step;

  ChaosRank(ChaosPlan plan, Mishaps mishaps, Communicator world) {
    this.plan = plan;
    this.mishaps = mishaps;
    this.world = world;
    own = new Random(Digest.of(plan.seed(), ~world.rank()));
    team = world;
  }

  /** Returns what was agreed on the way, which all survivors must have seen alike. */
  List<String> run() {
    try {
      for (int attempt = 0, rounds = 0; rounds < ChaosPlan.ROUNDS; attempt++) {
        assertThat(attempt).as("attempts, after %s", history).isLessThan(ChaosPlan.ROUNDS + 12);
        if (graph == null && !agreeOrShrink(makeGraph())) {
          continue;
        }
        boolean succeeded = round(new ChaosRound(plan, attempt, team, graph));
        step();
        rounds += agreeOrShrink(succeeded) ? 1 : 0;
      }
    } catch (RoundhouseException e) {
      if (!mishaps.hasKilled(world.rank())
          && !(plan.silences() && e instanceof RankFailedException)) {
        throw e;
      }
      history.add(STOPPED);
    }
    mishaps.awaitKill(world.rank());
    world.members.job.close();
    started.forEach(Watched::verify);
    assertThat(unreceived).allMatch(Request::isDone);
    return history;
  }

  private boolean makeGraph() {
    return succeeds(() -> graph = Case.withGraph(team));
  }

  private boolean round(ChaosRound round) {
    boolean succeeded =
        !plan.closesEarly()
            || succeeds(() -> unreceived.addAll(round.closeWithTraffic(team.duplicate().join())));
    if (!succeeded) {
      revoke();
    }
    for (int i = 0; i < ChaosPlan.OPERATIONS; i++) {
      step();
      round.startOne();
    }
    mishaps.onRound(world, round.bounded.getLast().request);
    round.postLateReceives();
    started.addAll(round.bounded);
    started.addAll(round.wildcards);
    Collections.shuffle(round.bounded, own);

    for (int i = 0; i < round.bounded.size(); i++) {
      if (i < ChaosPlan.OPERATIONS) {
        step();
      }
      succeeded &= succeeds(round.bounded.get(i).request::join);
      if (!succeeded && plan.revokesAtOnce()) {
        revoke();
      }
    }
    if (!succeeded) {
      revoke();
    }
    for (Watched wildcard : round.wildcards) {
      succeeded &= succeeds(wildcard.request::join);
    }
    return succeeded;
  }

  private void revoke() {
    team.revoke();
    graph.revoke();
  }

  private boolean agreeOrShrink(boolean succeeded) {
    boolean all = team.agree(succeeded ? 1 : 0).join() == 1;
    assertThat(succeeded || !all).as("its own flag counts").isTrue();
    if (!all) {
      Communicator old = team;
      team = team.shrink().join();
      if (!old.equals(world)) {
        old.close();
      }
      graph = null;
    }
    history.add(
        (all ? "went on with " : "shrank to ")
            + IntStream.range(0, team.size()).mapToObj(team.members.group()::worldRank).toList());
    return all;
  }

  private boolean succeeds(Runnable wait) {
    try {
      wait.run();
      return true;
    } catch (RoundhouseException e) {
      boolean fits =
          mishaps.hasKilled(world.rank())
              || (plan.limitsTime()
                  && (e instanceof TimedOutException
                      || e instanceof RevokedException
                      || e.getMessage().contains(ChunkReport.Drained.REFUSED.reason())))
              || (e instanceof RankFailedException failed && mishaps.hasKilled(failed.rank()))
              || (plan.silences()
                  && (e instanceof RankFailedException || e instanceof RevokedException))
              || (e instanceof RevokedException && mishaps.hasKilledAny());
      if (!fits) {
        throw new AssertionError("no mishap explains this error on rank " + world.rank(), e);
      }
      return false;
    }
  }

  private void step() {
    mishaps.onStep(world, step++);
  }
}
