package io.roundhouse.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.roster.Card;
import io.roundhouse.internal.transport.roster.Equipment;
import io.roundhouse.internal.transport.roster.Whereabouts;
import io.roundhouse.internal.wire.Parsing;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.BitSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CardPropertiesTest {
  @Property(seed = "1", tries = 100)
  void aCardSurvives(@ForAll("cards") Card card) {
    assertThat(Card.decode(7, card.encode())).isEqualTo(card);
  }

  @Property(seed = "2", tries = 400)
  void anyBytesGiveACardOrNameTheRank(@ForAll("damagedCards") byte[] bytes) {
    Parsing.valueOrRefusal(input -> Card.decode(7, input), bytes, "rank 7 ")
        .ifPresent(card -> assertThat(Card.decode(7, card.encode())).isEqualTo(card));
  }

  @Provide
  Arbitrary<byte[]> damagedCards() {
    return Parsing.damaged(cards().map(Card::encode));
  }

  @Provide
  Arbitrary<Card> cards() {
    Arbitrary<String> text = Arbitraries.strings().ofMaxLength(4);
    Arbitrary<Boolean> flag = Arbitraries.of(true, false);
    Arbitrary<InetSocketAddress> endpoint =
        Combinators.combine(
                Arbitraries.of("192.0.2.1", "2001:db8::1").map(InetAddress::ofLiteral),
                Arbitraries.integers().between(0, 65_535))
            .as(InetSocketAddress::new);
    return Combinators.combine(
            Combinators.combine(text, text, endpoint.list().ofMaxSize(2)).as(ControlAddress::new),
            Combinators.combine(text, text, text, flag, flag)
                .as(PortAddress::new)
                .list()
                .ofMaxSize(2),
            Arbitraries.longs(),
            text,
            text)
        .as(
            (control, rails, settings, refusals, idle) ->
                new Card(
                    new Equipment(rails, settings, refusals, idle),
                    control,
                    new Whereabouts(
                        idle, refusals.hashCode(), BitSet.valueOf(new long[] {idle.hashCode()}))))
        .withoutEdgeCases();
  }
}
