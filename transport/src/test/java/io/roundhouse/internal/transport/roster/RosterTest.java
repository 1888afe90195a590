package io.roundhouse.internal.transport.roster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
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
    Card card =
        new Card(
            new ControlAddress(host, "socket", List.of()),
            new Whereabouts(host, 7, BitSet.valueOf(new long[] {processors})),
            List.of(rails),
            new TreeMap<>(Map.of("key", setting)),
            "verbs: no device",
            "");
    return Card.decode(0, card.encode());
  }

  @Test
  void sharedMemoryServesAHostAndAdaptersPairByNetwork() {
    List<Card> cards =
        List.of(
            card("a", "1", SHM, verbs("x"), verbs("y")),
            card("a", "1", SHM, verbs("x"), verbs("y")),
            card("b", "1", SHM, verbs("y"), verbs("z"), verbs("x")));
    assertThat(Roster.of(0, cards).pairs())
        .containsExactly(
            List.of(),
            List.of(new RailPair(0, 0, false)),
            List.of(new RailPair(1, 3, false), new RailPair(2, 1, false)));
    assertThat(Roster.of(2, cards).pairs().getFirst())
        .containsExactly(new RailPair(1, 2, false), new RailPair(3, 1, false));
  }

  @Test
  void ranksThatDisagreeOrShareNoTransportFailAtTheStart() {
    assertThatThrownBy(() -> Roster.of(0, List.of(card("a", "1", SHM), card("a", "2", SHM))))
        .hasMessageContaining("key, but it is 1 on rank 0 and 2 on rank 1");
    assertThatThrownBy(() -> Roster.of(0, List.of(card("a", "1", SHM), card("b", "1", SHM))))
        .hasMessageContainingAll("No transport links ranks 0 and 1", "no device");
  }

  @Test
  void ranksThatAreBoundToTheirOwnProcessorsAreNotCrowded() {
    List<Card> bound =
        IntStream.range(0, 16).mapToObj(rank -> card("a", 1L << rank, "1", SHM)).toList();
    assertThat(Roster.of(5, bound).cores().sufficeFor(1)).isTrue();
    assertThat(Roster.of(5, bound).cores().sufficeFor(2)).isFalse();
    List<Card> shared =
        List.of(card("a", 1, "1", SHM), card("a", 1, "1", SHM), card("a", 2, "1", SHM));
    assertThat(
            IntStream.range(0, 3).mapToObj(rank -> Roster.of(rank, shared).cores().sufficeFor(1)))
        .containsExactly(false, false, true);
    assertThat(Roster.of(0, shared).describeProcess(1)).isEqualTo("process 7 on a");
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
    assertThat(Roster.of(0, List.of(first, turned, roce)).pairs())
        .containsExactly(
            List.of(),
            List.of(new RailPair(0, 1, false), new RailPair(1, 0, false), new RailPair(2, 2, true)),
            List.of(new RailPair(2, 1, false)));
  }
}
