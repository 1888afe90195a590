package io.roundhouse.internal.transport.roster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RosterTest {
  private static final PortAddress SHM = new PortAddress("shm", "shm", "shm", true, true);

  private static PortAddress verbs(String network) {
    return new PortAddress("verbs", "mlx5_" + network, network, false, true);
  }

  private static Card card(String host, String setting, PortAddress... rails) {
    return card(host, 0b11, setting, rails);
  }

  private static Card card(String host, long processors, String setting, PortAddress... rails) {
    return new Card(
        new Equipment(
            List.of(rails), SettingsAgreement.digest(settings(setting)), "verbs: no device", ""),
        new ControlAddress(host, "socket", List.of()),
        new Whereabouts(host, 7, BitSet.valueOf(new long[] {processors})));
  }

  private static SortedMap<String, String> settings(String value) {
    return new TreeMap<>(Map.of("equal", "a=b", "key", value));
  }

  private static Roster roster(int rank, List<Card> cards) {
    return new Roster(rank, cards.stream().map(Card::encode).toList());
  }

  @Test
  void sharedMemoryServesAHostAndAdaptersPairByNetwork() {
    List<Card> cards =
        List.of(
            card("a", "1", SHM, verbs("x"), verbs("y")),
            card("a", "1", SHM, verbs("x"), verbs("y")),
            card("b", "1", SHM, verbs("y"), verbs("z"), verbs("x")));
    assertThat(roster(0, cards).pairs())
        .containsExactly(
            List.of(),
            List.of(new RailPair(0, 0, false)),
            List.of(new RailPair(1, 3, false), new RailPair(2, 1, false)));
    assertThat(roster(2, cards).pairs().getFirst())
        .containsExactly(new RailPair(1, 2, false), new RailPair(3, 1, false));
  }

  @Test
  void ranksThatDisagreeOrShareNoTransportFailAtTheStart() {
    List<Card> cards = List.of(card("a", "1", SHM), card("a", "1", SHM), card("a", "2", SHM));
    List<byte[]> shown =
        Stream.of("equal=a=b\0key=1", "", "equal=a=b\0key=2")
            .map(text -> text.getBytes(StandardCharsets.UTF_8))
            .toList();
    assertThatThrownBy(() -> SettingsAgreement.require(roster(1, cards), settings("1"), _ -> shown))
        .hasMessageContaining("key, but it is 1 on rank 0 and 2 on rank 2");
    assertThatThrownBy(
            () -> roster(0, List.of(card("a", "1", SHM), card("b", "1", SHM))).requireLinks())
        .hasMessageContainingAll("No transport links ranks 0 and 1", "no device");
  }

  @Test
  void ranksThatAreBoundToTheirOwnProcessorsAreNotCrowded() {
    List<Card> bound =
        IntStream.range(0, 16).mapToObj(rank -> card("a", 1L << rank, "1", SHM)).toList();
    assertThat(roster(5, bound).cores().sufficeFor(1)).isTrue();
    assertThat(roster(5, bound).cores().sufficeFor(2)).isFalse();
    List<Card> shared =
        List.of(card("a", 1, "1", SHM), card("a", 1, "1", SHM), card("a", 2, "1", SHM));
    assertThat(IntStream.range(0, 3).mapToObj(rank -> roster(rank, shared).cores().sufficeFor(1)))
        .containsExactly(false, false, true);
    assertThat(roster(0, shared).describeProcess(1)).isEqualTo("process 7 on a");
  }

  @Test
  void equalNamesPairFirstAndInfiniBandNeverWithRoce() {
    BiFunction<String, String, PortAddress> port =
        (name, network) -> new PortAddress("verbs", name, network, false, true);
    PortAddress tcp = new PortAddress("tcp", "eth0", "10.0.0.0/8", false, false);
    Card first =
        card(
            "a",
            "1",
            port.apply("mlx5_0:1", "infiniband:1"),
            port.apply("mlx5_1:1", "infiniband:1"),
            tcp);
    Card turned =
        card(
            "b",
            "1",
            port.apply("mlx5_1:1", "infiniband:1"),
            port.apply("mlx5_0:1", "infiniband:1"),
            tcp);
    Card roce = card("c", "1", port.apply("mlx5_0:1", "10.0.0.0/8"), tcp);
    assertThat(roster(0, List.of(first, turned, roce)).pairs())
        .containsExactly(
            List.of(),
            List.of(new RailPair(0, 1, false), new RailPair(1, 0, false), new RailPair(2, 2, true)),
            List.of(new RailPair(2, 1, false)));
  }

  @Test
  void aCardIsDecodedOnlyWhenItIsNeeded() {
    byte[] whole = card("b", "1", verbs("x")).encode();
    List<byte[]> cards =
        List.of(card("a", "1", verbs("x")).encode(), whole, Arrays.copyOf(whole, whole.length - 8));

    Roster roster = new Roster(0, cards);

    assertThat(roster.hostOfRank()).containsExactly(0, 1, 1);
    assertThat(roster.pairs().get(2)).isSameAs(roster.pairs().get(1));
    assertThat(roster.cores().rivals()).isOne();
    assertThatThrownBy(() -> roster.describeProcess(2)).hasMessageContaining("damaged description");
  }
}
