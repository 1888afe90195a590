package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.NetworkName;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;

/**
 * All ranks' cards, and what follows from them for this rank. A card stays encoded until it is
 * needed, and each kind of equipment is decoded and paired once.
 */
public final class Roster {
  private static final Logger LOG = Logging.of("io.roundhouse.Roundhouse");

  private final int rank;
  private final List<byte[]> cards;
  private final int[] hostOfRank;
  private final int[] kindOfRank;
  private final List<Equipment> kinds = new ArrayList<>();

  /** By host, whether it runs on this rank's kernel. */
  private final BitSet onThisKernel = new BitSet();

  private final List<List<RailPair>> pairs;
  private final BitSet usedRails = new BitSet();

  /** The cards, as they travel, are shared and never written. */
  public Roster(int rank, List<byte[]> cards) {
    this.rank = rank;
    this.cards = cards;
    hostOfRank = new int[cards.size()];
    kindOfRank = new int[cards.size()];
    classify();
    pairs = new ArrayList<>(cards.size());
    pairUp();
  }

  private void classify() {
    ByteBuffer kernel = StandardCharsets.UTF_8.encode(card(rank).control().kernel());
    Map<ByteBuffer, Integer> hostNumbers = new HashMap<>();
    Map<ByteBuffer, Integer> kindNumbers = new HashMap<>();
    for (int peer = 0; peer < size(); peer++) {
      Card.Outline outline = Card.outline(peer, cards.get(peer));
      hostOfRank[peer] = hostNumbers.computeIfAbsent(outline.host(), _ -> hostNumbers.size());
      int difference = kernel.mismatch(outline.host());
      onThisKernel.set(hostOfRank[peer], difference < 0 || difference == kernel.limit());
      kindOfRank[peer] = kindNumbers.computeIfAbsent(outline.equipment(), _ -> kindNumbers.size());
      if (kindOfRank[peer] == kinds.size()) {
        kinds.add(card(peer).equipment());
      }
    }
  }

  private void pairUp() {
    Map<Integer, List<RailPair>> known = new HashMap<>();
    for (int peer = 0; peer < size(); peer++) {
      Equipment theirs = equipment(peer);
      boolean isLower = rank < peer;
      boolean sameHost = hostOfRank[peer] == hostOfRank[rank];
      pairs.add(
          peer == rank
              ? List.of()
              : known.computeIfAbsent(
                  4 * kindOfRank[peer] + (isLower ? 2 : 0) + (sameHost ? 1 : 0),
                  _ -> Pairing.between(equipment(rank), theirs, isLower, sameHost)));
    }
    known.values().stream()
        .flatMap(List::stream)
        .filter(pair -> !pair.isReserve())
        .forEach(pair -> usedRails.set(pair.local()));
  }

  /** Throws {@link SettingsException} if some rank cannot be reached. */
  public void requireLinks() {
    for (int peer = 0; peer < size(); peer++) {
      if (peer != rank && pairs.get(peer).isEmpty()) {
        throw new SettingsException(
            "No transport links ranks %d and %d. %s %s"
                .formatted(
                    rank, peer, equipment(rank).describe(rank), equipment(peer).describe(peer)));
      }
    }
  }

  OptionalInt firstWithOtherSettings() {
    return IntStream.range(0, size())
        .filter(peer -> equipment(peer).settings() != equipment(0).settings())
        .findFirst();
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return cards.size();
  }

  /** For each rank, the pairs of rails that lead there. */
  public List<List<RailPair>> pairs() {
    return pairs;
  }

  public List<PortAddress> railsOf(int peer) {
    return equipment(peer).rails();
  }

  public List<ControlAddress> controlAddresses() {
    return new AbstractList<>() {
      @Override
      public ControlAddress get(int peer) {
        return card(peer).control();
      }

      @Override
      public int size() {
        return cards.size();
      }
    };
  }

  public int[] hostOfRank() {
    return hostOfRank.clone();
  }

  /** Equal exactly for ranks that the in-process transport links. Each is the lowest such rank. */
  public int[] jvmOfRank() {
    Map<String, Integer> lowest = new HashMap<>();
    int[] jvms = new int[size()];
    for (int peer = 0; peer < size(); peer++) {
      PortAddress first = railsOf(peer).getFirst();
      Integer known = first.isInProcess() ? lowest.putIfAbsent(first.network(), peer) : null;
      jvms[peer] = known != null ? known : peer;
    }
    return jvms;
  }

  public Cores cores() {
    return Cores.of(
        card(rank),
        IntStream.range(0, size())
            .filter(peer -> onThisKernel.get(hostOfRank[peer]))
            .mapToObj(this::card));
  }

  public String describeProcess(int peer) {
    return card(peer).process().toString();
  }

  public int localRank() {
    return (int)
        Arrays.stream(hostOfRank, 0, rank).filter(host -> host == hostOfRank[rank]).count();
  }

  /** Whether every rank's best rail to the others has blocks. All ranks get the same answer. */
  public boolean hasRemoteMemory() {
    boolean oneHost = hosts() == 1;
    return kinds.stream()
        .allMatch(
            kind ->
                kind.outerRails().stream()
                    .filter(rail -> oneHost || !rail.hostLocal())
                    .limit(1)
                    .anyMatch(PortAddress::remoteMemory));
  }

  /** Whether the ranks of each host use rails that share memory. All ranks get the same answer. */
  public boolean sharesMemoryWithinHosts() {
    for (Equipment kind : kinds) {
      if (kind.rails().isEmpty() || !kind.outerRails().getFirst().hostLocal()) {
        return false;
      }
    }
    return true;
  }

  public boolean usesNetwork() {
    return usedRails().anyMatch(index -> !rail(index).hostLocal());
  }

  /** Says what this rank uses, and warns of a foreign profile and of adapters that lie idle. */
  public void log(Optional<Profile> profile) {
    String rails =
        usedRails()
            .mapToObj(this::rail)
            .map(
                rail ->
                    rail.transport().equals(rail.name())
                        ? rail.name()
                        : rail.transport() + " " + rail.name())
            .collect(Collectors.joining(", "));
    LOG.info("{} ranks on {} host(s); rank {} uses {}", size(), hosts(), rank, rails);
    if (!rails.equals(Settings.IN_PROCESS)) {
      profile.map(NetworkName::of).ifPresent(this::warnIfForeign);
    }
    int[] idle =
        IntStream.range(0, size())
            .filter(peer -> !equipment(peer).idleHardware().isEmpty())
            .toArray();
    if (idle.length > 0) {
      LOG.warn(
          "{} rank(s) have RDMA hardware that they cannot use. On rank {}: {}",
          idle.length,
          idle[0],
          equipment(idle[0]).idleHardware());
    }
  }

  private void warnIfForeign(String measured) {
    String used =
        NetworkName.of(
            usedRails()
                .mapToObj(this::rail)
                .map(it -> NetworkName.ofRail(it.transport(), it.name(), it.network())));
    if (!measured.equals(used)) {
      LOG.warn(
          "roundhouse.profile is from another network: it was measured on {}, and this job uses {}. Run roundhouse tune here.",
          measured,
          used);
    }
  }

  /** The indexes of this rank's rails that lead to some peer, and not only as a reserve. */
  public IntStream usedRails() {
    return usedRails.stream();
  }

  public PortAddress rail(int index) {
    return railsOf(rank).get(index);
  }

  private int hosts() {
    return Arrays.stream(hostOfRank).max().orElseThrow() + 1;
  }

  private Equipment equipment(int peer) {
    return kinds.get(kindOfRank[peer]);
  }

  private Card card(int peer) {
    return Card.decode(peer, cards.get(peer));
  }
}
