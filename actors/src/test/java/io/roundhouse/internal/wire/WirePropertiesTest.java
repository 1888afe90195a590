package io.roundhouse.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.ElementType;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.LinkOffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 300)
class WirePropertiesTest {
  private static final String BROKEN = "the peer broke the protocol";

  @Property(seed = "1")
  void anEnvelopeSurvives(@ForAll("envelopes") Envelope envelope) {
    assertThat(readEnvelope(encode(envelope))).isEqualTo(envelope);
  }

  @Property(seed = "2")
  void aNoticeSurvives(@ForAll("notices") Notice notice) {
    assertThat(readNotice(encode(notice))).isEqualTo(notice);
  }

  @Property(seed = "3")
  void theRestSurvive(
      @ForAll("grants") Grants grant,
      @ForAll("advertisements") Advertisement advertisement,
      @ForAll("setups") LinkSetup setup) {
    assertThat(readGrant(encode(grant))).isEqualTo(grant);
    assertThat(readAdvertisement(encode(advertisement))).isEqualTo(advertisement);
    assertThat(readSetup(setup.encode())).isEqualTo(setup);
  }

  @Property(seed = "4", tries = 1000)
  void anyBytesGiveASoundValueOrANamedError(@ForAll("damagedFrames") byte[] bytes) {
    Parsing.valueOrRefusal(WirePropertiesTest::readEnvelope, bytes, BROKEN)
        .ifPresent(
            envelope ->
                assertThat(envelope.frameBytes()).isBetween(envelope.headerBytes(), bytes.length));
    Parsing.valueOrRefusal(WirePropertiesTest::readGrant, bytes, BROKEN)
        .ifPresent(grants -> assertThat(grants.frameBytes()).isEqualTo(bytes.length));
    Parsing.valueOrRefusal(WirePropertiesTest::readAdvertisement, bytes, BROKEN)
        .ifPresent(advertisement -> assertThat(advertisement.length()).isNotNegative());
    Parsing.valueOrRefusal(WirePropertiesTest::readNotice, bytes, BROKEN)
        .ifPresent(notice -> assertThat(readNotice(encode(notice))).isEqualTo(notice));
    Parsing.valueOrRefusal(WirePropertiesTest::readSetup, bytes, BROKEN)
        .ifPresent(setup -> assertThat(readSetup(setup.encode())).isEqualTo(setup));
  }

  @Example
  void aLargeMessageWithoutItsSizeIsRefused() {
    byte[] whole =
        encode(new Envelope(0, 0, 0, 0, ElementType.BYTE, 9, false, null, false, null, false));
    byte[] bytes = Arrays.copyOf(whole, whole.length - 1);
    assertThatThrownBy(() -> readEnvelope(bytes))
        .hasMessage(BROKEN + " with an envelope that is cut short");
  }

  @Provide
  Arbitrary<byte[]> damagedFrames() {
    return Parsing.damaged(
        Arbitraries.oneOf(
            envelopes().map(WirePropertiesTest::encode),
            notices().map(WirePropertiesTest::encode),
            grants().map(WirePropertiesTest::encode),
            advertisements().map(WirePropertiesTest::encode),
            setups().map(LinkSetup::encode)));
  }

  @Provide
  Arbitrary<Envelope> envelopes() {
    return from(
        f -> {
          boolean eager = f.flag();
          List<Lease.Place> places =
              IntStream.range(0, eager ? 0 : f.size() % 4)
                  .mapToObj(_ -> new Lease.Place(f.word(), f.wide(), f.word()))
                  .toList();
          return new Envelope(
              f.wide(),
              f.wide(),
              f.word(),
              f.wide(),
              f.oneOf(ElementType.values()),
              eager ? f.size() % 100 : f.wide() >>> 1,
              eager,
              f.flag() ? f.signature() : null,
              f.flag(),
              places.isEmpty() ? null : new Lease(places, f.flag()),
              f.flag());
        });
  }

  @Provide
  Arbitrary<Grants> grants() {
    return from(
        f ->
            new Grants(
                IntStream.rangeClosed(0, f.size() % 3)
                    .mapToObj(
                        _ ->
                            new Grant(
                                f.wide(), f.wide() >>> 1, f.size(), f.size(), f.flag(), f.flag()))
                    .toList()));
  }

  @Provide
  Arbitrary<Advertisement> advertisements() {
    return from(f -> new Advertisement(f.topic(), f.wide(), f.size(), f.size()));
  }

  @Provide
  Arbitrary<LinkSetup> setups() {
    return from(Fields::setup);
  }

  @Provide
  Arbitrary<Notice> notices() {
    return from(
        f ->
            f.oneOf(
                new Notice.Credit(f.flag(), f.wide(), f.wide()),
                new Notice.Done(f.wide()),
                new Notice.Matched(f.wide()),
                new Notice.Adopted(f.wide()),
                new Notice.Retract(f.topic()),
                new Notice.Retracted(f.topic()),
                new Notice.Reject(f.wide(), f.fault()),
                new Notice.Revoke(f.wide(), f.wide(), f.fault()),
                new Notice.Inquiry(f.wide(), f.wide(), f.word(), f.signature()),
                new Notice.LinkLost(f.word(), f.wide(), f.wide()),
                new Notice.Negotiation(f.setup()),
                new Notice.Failed(true, f.fault()),
                new Notice.Unsend(7, 8, f.fault()),
                new Notice.Hail(true),
                new Notice.PanelOffer(7, 1L << 33, List.of(0, 5, 70_000)),
                new Notice.LeftBoard(7),
                new Notice.Ballot(
                    f.wide(),
                    f.wide(),
                    f.oneOf(Notice.Ballot.Stage.values()),
                    f.word(),
                    f.word(),
                    f.word(),
                    BitSet.valueOf(new long[] {f.wide(), f.wide()})),
                new Notice.Query(f.wide(), f.word(), f.wide(), f.wide()),
                new Notice.Answer(
                    f.wide(),
                    f.word(),
                    f.word(),
                    f.oneOf(Notice.Answer.State.values()),
                    f.flag(),
                    f.text()),
                new Notice.Relay(
                    f.wide(),
                    BitSet.valueOf(new long[] {f.wide()}),
                    f.oneOf(
                        new Notice.Revoke(f.wide(), f.wide(), f.fault()),
                        new Notice.Query(f.wide(), f.word(), f.wide(), f.wide()))),
                new Notice.Relayed(f.wide()),
                new Notice.Returned(f.wide(), f.flag()),
                new Notice.FellBack(f.fault().reason()),
                new Notice.Closing(),
                new Notice.Farewell()));
  }

  private static <T> Arbitrary<T> from(Function<Fields, T> maker) {
    return Combinators.combine(Arbitraries.longs(), Arbitraries.strings().ofMaxLength(30))
        .as((seed, text) -> maker.apply(new Fields(new SplittableRandom(seed), text)));
  }

  private record Fields(SplittableRandom random, String text) {
    long wide() {
      return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    int word() {
      return (int) wide();
    }

    int size() {
      return word() >>> 1;
    }

    boolean flag() {
      return random.nextBoolean();
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
      return choices[random.nextInt(choices.length)];
    }

    Topic topic() {
      return new Topic(wide(), wide(), flag());
    }

    Signature signature() {
      return new Signature(wide(), wide());
    }

    Fault fault() {
      return new Fault(oneOf(Fault.Kind.values()), word(), text, null).forPeers();
    }

    LinkSetup setup() {
      LinkOffer offer = new LinkOffer(random.longs(size() % 20).boxed().toList(), List.of());
      return new LinkSetup(
          word(),
          word(),
          wide(),
          oneOf(
              new LinkSetup.Offer(offer),
              new LinkSetup.Ready(),
              new LinkSetup.Broken(text),
              new LinkSetup.JobEnded(new Notice.Aborted(word(), word(), text)),
              new LinkSetup.Dismissed(text)));
    }
  }

  private static byte[] encode(Notice notice) {
    return encode(new NoticeFrame(0, notice, 1024));
  }

  private static byte[] encode(OutgoingFrame frame) {
    byte[] bytes = new byte[frame.frameBytes()];
    frame.writeTo(ring(bytes), 0);
    return bytes;
  }

  private static Envelope readEnvelope(byte[] bytes) {
    return Envelope.read(ring(bytes), 0, bytes.length);
  }

  private static Notice readNotice(byte[] bytes) {
    return NoticeFrame.read(ring(bytes), 0, bytes.length);
  }

  private static Grants readGrant(byte[] bytes) {
    return Grants.read(ring(bytes), 0, bytes.length);
  }

  private static Advertisement readAdvertisement(byte[] bytes) {
    return Advertisement.read(ring(bytes), 0, bytes.length);
  }

  private static LinkSetup readSetup(byte[] bytes) {
    return LinkSetup.decode(ByteBuffer.wrap(bytes), List.of());
  }

  private static FrameMemory ring(byte[] bytes) {
    return new FrameMemory(bytes);
  }
}
