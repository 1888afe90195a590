package io.roundhouse.internal.transport.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.TransportException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class PmiPropertiesTest {
  @Property(seed = "1", tries = 200)
  void fieldsAreReadBackInAnyOrder(
      @ForAll("values") String value,
      @ForAll @IntRange(max = 999_999_999) int size,
      @ForAll("orders") List<String> order) {
    Map<String, Object> fields = Map.of("cmd", "get_result", "rc", 0, "value", value, "size", size);
    String line =
        order.stream().map(name -> name + "=" + fields.get(name)).collect(Collectors.joining(" "));
    PmiReply reply = PmiReply.parse(line, "get_result");
    assertThat(reply.text("value")).isEqualTo(value);
    assertThat(reply.number("size")).isEqualTo(size);
  }

  @Property(seed = "2", tries = 500)
  void anyLineGivesANumberOrAShortPrintableError(@ForAll("lines") String line) {
    try {
      assertThat(PmiReply.parse(line, "maxes").number("size")).isNotNegative();
    } catch (TransportException refusal) {
      assertThat(refusal.getMessage()).contains("PMI").matches("\\p{Print}{1,300}");
    }
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.strings().withCharRange('!', '~').ofMinLength(1).ofMaxLength(100);
  }

  @Provide
  Arbitrary<List<String>> orders() {
    return Arbitraries.shuffle("cmd", "rc", "value", "size");
  }

  @Provide
  Arbitrary<String> lines() {
    Arbitrary<String> token =
        Arbitraries.of(
            "cmd=maxes ", " rc=", " size=", " value=", "0", "-1", "9999999999", "=", " ", "\r");
    return Arbitraries.oneOf(
            token, token, Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(300))
        .list()
        .ofMaxSize(6)
        .flatMap(
            parts ->
                Arbitraries.of("", "cmd=maxes size=").map(start -> start + String.join("", parts)));
  }
}
