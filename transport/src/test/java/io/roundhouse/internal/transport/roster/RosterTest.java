package io.roundhouse.internal.transport.roster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RosterTest {
  private static final PortAddress SHM = new PortAddress("shm", "shm", "shm", true, true);

  private static PortAddress verbs(String network) {
    return new PortAddress("verbs", "mlx5_" + network, network, false, true);
  }

  private static Card card(String host, String setting, PortAddress... rails) {
    Card card =
        new Card(
            new ControlAddress(host, "socket", List.of()),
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
            List.of(new RailPair(0, 0)),
            List.of(new RailPair(1, 3), new RailPair(2, 1)));
    assertThat(Roster.of(2, cards).pairs().getFirst())
        .containsExactly(new RailPair(1, 2), new RailPair(3, 1));
  }

  @Test
  void ranksThatDisagreeOrShareNoTransportFailAtTheStart() {
    assertThatThrownBy(() -> Roster.of(0, List.of(card("a", "1", SHM), card("a", "2", SHM))))
        .hasMessageContaining("key, but it is 1 on rank 0 and 2 on rank 1");
    assertThatThrownBy(() -> Roster.of(0, List.of(card("a", "1", SHM), card("b", "1", SHM))))
        .hasMessageContainingAll("No transport links ranks 0 and 1", "no device");
  }
}
