package io.roundhouse.examples.survive;

import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.RevokedException;
import io.roundhouse.Roundhouse;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Counts the primes below a million in rounds. After a failure the survivors redo the round. */
@Command(
    name = "survive",
    description = "Count primes, and go on when ranks die. Use --keep-going.")
public final class Survive implements Callable<Integer> {
  private static final int ROUNDS = 10;
  private static final int NUMBERS_IN_A_ROUND = 100_000;
  private static final int FATAL_ROUND = 4;
  private static final int KILLED = 137;

  @Option(
      names = "--kill",
      paramLabel = "RANK",
      split = ",",
      description = "Ranks that die without warning in the fifth round.")
  List<Integer> victims = List.of();

  @Override
  public Integer call() {
    try (Roundhouse job = Roundhouse.start()) {
      int self = job.world().rank();
      Communicator team = job.world();
      int primes = 0;
      int round = 0;
      while (round < ROUNDS) {
        int share = primesInShare(team, round);
        if (round == FATAL_ROUND && victims.contains(self)) {
          System.err.println(Instant.now() + " rank " + self + " dies");
          System.exit(KILLED);
        }
        Request<Integer> sum = team.allreduce(share, Reduction.SUM);
        // A collective may succeed on some ranks and fail on others, so they must agree on it.
        if (team.agree(succeeds(sum, team) ? 1 : 0).join() == 1) {
          primes += sum.join();
          round++;
        } else {
          team = team.shrink().join();
        }
      }
      if (team.rank() == 0) {
        System.out.println(
            team.size() + " of " + job.world().size() + " ranks found " + primes + " primes");
      }
    }
    return 0;
  }

  private static boolean succeeds(Request<?> request, Communicator team) {
    try {
      request.join();
      return true;
    } catch (RankFailedException | RevokedException e) {
      System.err.println(Instant.now() + " " + e.getMessage());
      team.revoke();
      return false;
    }
  }

  private static int primesInShare(Communicator team, int round) {
    int first = round * NUMBERS_IN_A_ROUND;
    return (int)
        IntStream.iterate(
                first + team.rank(), n -> n < first + NUMBERS_IN_A_ROUND, n -> n + team.size())
            .filter(Survive::isPrime)
            .count();
  }

  private static boolean isPrime(int number) {
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return number > 1;
  }
}
