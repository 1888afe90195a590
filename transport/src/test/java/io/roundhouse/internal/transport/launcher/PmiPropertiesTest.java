package io.roundhouse.internal.transport.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.TransportException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PmiPropertiesTest {
  @Property(seed = "2", tries = 500)
  void anyLineGivesANumberOrAShortPrintableError(@ForAll("lines") String line) {
    try {
      assertThat(PmiReply.parse(line, "maxes").number("size")).isNotNegative();
    } catch (TransportException refusal) {
      assertThat(refusal.getMessage()).contains("PMI").matches("\\p{Print}{1,300}");
    }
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
