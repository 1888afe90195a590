package io.roundhouse.internal.membership;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Weighs a peer's word that another rank is silent. Taken on trust, the word of a rank that hears
 * nothing would end the healthy ones, and a broken path between two ranks would end both.
 *
 * <p>So both are hailed. The word counts only once the accuser has answered. If the accused answers
 * too, one of the two has to go, and every rank chooses the same.
 */
final class Hearsay {
  /** By then the accused has had a whole sweep's time to answer. */
  private static final int SWEEPS_TO_ANSWER = 2;

  /** A verdict is what another rank has weighed already. */
  private record Claim(int accuser, Fault fault, boolean isVerdict, long sweep) {
    int accused() {
      return fault.rank();
    }
  }

  private final Ranks ranks;
  private final List<Claim> claims = new ArrayList<>();

  /** By rank, how many hails it has yet to answer. */
  private final Map<Integer, Integer> unanswered = new HashMap<>();

  /** By peer, what waits for its claims to be settled. */
  private final Map<Integer, List<Runnable>> held = new HashMap<>();

  private long sweeps;

  Hearsay(Ranks ranks) {
    this.ranks = ranks;
  }

  void onClaim(int accuser, Fault fault, boolean isVerdict) {
    if (!ranks.hasDeparted(accuser) && !ranks.hasDeparted(fault.rank())) {
      claims.add(new Claim(accuser, fault, isVerdict, sweeps));
      hail(accuser);
      if (!isVerdict) {
        hail(fault.rank());
      }
    }
  }

  /** Acts on something that a peer has said, once its earlier claims are settled. */
  void afterClaimsOf(int peer, Runnable action) {
    held.computeIfAbsent(peer, _ -> new ArrayList<>()).add(action);
    release();
  }

  void onAnswer(int peer) {
    unanswered.computeIfPresent(peer, (_, count) -> count == 1 ? null : count - 1);
    settle();
  }

  void onSweep() {
    sweeps++;
    settle();
  }

  /** Call it also when a rank has departed. */
  void settle() {
    for (Fault verdict; (verdict = nextVerdict()) != null; ) {
      ranks.giveUp(verdict);
    }
    release();
  }

  private @Nullable Fault nextVerdict() {
    claims.removeIf(
        claim -> ranks.hasDeparted(claim.accuser) || ranks.hasDeparted(claim.accused()));
    List<Claim> credible =
        claims.stream().filter(claim -> !unanswered.containsKey(claim.accuser)).toList();
    List<Claim> ripe =
        credible.stream()
            .filter(claim -> claim.isVerdict || sweeps - claim.sweep >= SWEEPS_TO_ANSWER)
            .toList();
    for (Claim claim : ripe) {
      if (claim.isVerdict || unanswered.containsKey(claim.accused())) {
        return claim.fault;
      }
    }
    return ripe.isEmpty() ? null : againstMostQuarrelsome(credible);
  }

  /** Of ranks that are in equally many quarrels, the highest goes. */
  private static Fault againstMostQuarrelsome(List<Claim> quarrels) {
    NavigableMap<Integer, Set<Integer>> opponents = new TreeMap<>(Comparator.reverseOrder());
    for (Claim claim : quarrels) {
      opponents.computeIfAbsent(claim.accuser, _ -> new TreeSet<>()).add(claim.accused());
      opponents.computeIfAbsent(claim.accused(), _ -> new TreeSet<>()).add(claim.accuser);
    }
    Map.Entry<Integer, Set<Integer>> worst =
        Collections.max(opponents.entrySet(), Comparator.comparingInt(it -> it.getValue().size()));
    return Fault.silent(
        worst.getKey(), "has no working path to the world ranks " + worst.getValue());
  }

  private void release() {
    for (int peer : List.copyOf(held.keySet())) {
      if (claims.stream().noneMatch(claim -> claim.accuser == peer)) {
        Objects.requireNonNull(held.remove(peer)).forEach(Runnable::run);
      }
    }
  }

  private void hail(int rank) {
    unanswered.merge(rank, 1, Integer::sum);
    ranks.tell(rank, new Notice.Hail(false));
  }
}
