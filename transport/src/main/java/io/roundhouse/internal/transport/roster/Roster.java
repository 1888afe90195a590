package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.NetworkName;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All ranks' cards, and what follows from them for this rank. */
public record Roster(int rank, List<Card> cards, List<List<RailPair>> pairs) {
  private static final Logger LOG = LoggerFactory.getLogger("io.roundhouse.Roundhouse");

  /** Throws {@link SettingsException} if the ranks disagree, or one cannot be reached. */
  static Roster of(int rank, List<Card> cards) {
    List<List<RailPair>> pairs = new ArrayList<>();
    for (int peer = 0; peer < cards.size(); peer++) {
      requireSameSettings(cards.getFirst(), peer, cards.get(peer));
      pairs.add(peer == rank ? List.of() : requirePairs(rank, peer, cards));
    }
    return new Roster(rank, cards, pairs);
  }

  /** From the cards as they travel. */
  public static Roster decode(int rank, List<byte[]> cards) {
    return of(
        rank,
        IntStream.range(0, cards.size())
            .mapToObj(peer -> Card.decode(peer, cards.get(peer)))
            .toList());
  }

  public List<PortAddress> railsOf(int peer) {
    return cards.get(peer).rails();
  }

  public List<ControlAddress> controlAddresses() {
    return cards.stream().map(Card::control).toList();
  }

  public int[] hostOfRank() {
    Map<String, Integer> hosts = new HashMap<>();
    return cards.stream()
        .mapToInt(card -> hosts.computeIfAbsent(card.control().host(), host -> hosts.size()))
        .toArray();
  }

  public Cores cores() {
    Card mine = cards.get(rank);
    return Cores.of(mine, cards);
  }

  public String describeProcess(int peer) {
    return cards.get(peer).process().toString();
  }

  public int localRank() {
    return (int) cards.stream().limit(rank).filter(cards.get(rank)::sharesHostWith).count();
  }

  /** Whether every rank's best rail to the others has blocks. All ranks get the same answer. */
  public boolean hasRemoteMemory() {
    boolean oneHost = cards.stream().allMatch(cards.getFirst()::sharesHostWith);
    return cards.stream()
        .allMatch(
            card ->
                card.rails().stream()
                    .filter(rail -> oneHost || !rail.hostLocal())
                    .limit(1)
                    .anyMatch(PortAddress::remoteMemory));
  }

  public boolean usesNetwork() {
    return usedRails().anyMatch(index -> !rail(index).hostLocal());
  }

  /** Says what this rank uses, and warns of a foreign profile and of adapters that lie idle. */
  public void log() {
    long hosts = IntStream.of(hostOfRank()).distinct().count();
    String rails =
        usedRails()
            .mapToObj(this::rail)
            .map(
                rail ->
                    rail.transport().equals(rail.name())
                        ? rail.name()
                        : rail.transport() + " " + rail.name())
            .collect(Collectors.joining(", "));
    LOG.info("{} ranks on {} host(s); rank {} uses {}", cards.size(), hosts, rank, rails);
    profileWarning().ifPresent(LOG::warn);
    int[] idle =
        IntStream.range(0, cards.size())
            .filter(peer -> !cards.get(peer).idleHardware().isEmpty())
            .toArray();
    if (idle.length > 0) {
      LOG.warn(
          "{} rank(s) have RDMA hardware that they cannot use. On rank {}: {}",
          idle.length,
          idle[0],
          cards.get(idle[0]).idleHardware());
    }
  }

  Optional<String> profileWarning() {
    String used =
        NetworkName.of(
            usedRails()
                .mapToObj(this::rail)
                .map(it -> NetworkName.ofRail(it.transport(), it.name(), it.network())));
    return Optional.ofNullable(cards.get(rank).settings().get(NetworkName.KEY))
        .filter(measured -> !measured.equals(used))
        .map(
            measured ->
                "roundhouse.profile is from another network: it was measured on %s, and this job uses %s. Run roundhouse tune here."
                    .formatted(measured, used));
  }

  /** The indexes of this rank's rails that lead to some peer, and not only as a reserve. */
  public IntStream usedRails() {
    return pairs.stream()
        .flatMap(List::stream)
        .filter(pair -> !pair.isReserve())
        .mapToInt(RailPair::local)
        .distinct()
        .sorted();
  }

  public PortAddress rail(int index) {
    return cards.get(rank).rails().get(index);
  }

  private static void requireSameSettings(Card first, int rank, Card card) {
    first
        .settings()
        .forEach(
            (key, value) -> {
              String theirs = card.settings().get(key);
              if (!value.equals(theirs)) {
                throw new SettingsException(
                    "All ranks must agree on %s, but it is %s on rank 0 and %s on rank %d"
                        .formatted(key, value, theirs, rank));
              }
            });
  }

  private static List<RailPair> requirePairs(int rank, int peer, List<Card> cards) {
    List<RailPair> pairs = Pairing.between(rank, cards.get(rank), peer, cards.get(peer));
    if (pairs.isEmpty()) {
      throw new SettingsException(
          "No transport links ranks %d and %d. %s %s"
              .formatted(
                  rank, peer, describe(rank, cards.get(rank)), describe(peer, cards.get(peer))));
    }
    return pairs;
  }

  private static String describe(int rank, Card card) {
    List<String> names = card.rails().stream().map(PortAddress::name).toList();
    String refusals = card.refusals().isEmpty() ? "" : ", and cannot use " + card.refusals();
    return "Rank " + rank + " has " + names + refusals + ".";
  }
}
