package io.roundhouse.internal.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class HostListPropertiesTest {
  /** Room for the most hosts that a list may have, with the longest names. */
  private static final long MOST_ALLOCATED_BYTES = 256 << 20;

  @Property(seed = "1", tries = 200)
  void printedHostsAreReadBack(
      @ForAll("hosts") List<Host> hosts, @ForAll @IntRange(min = 1, max = 3) int slots) {
    String text =
        hosts.stream().map(host -> host + " slots=" + slots).collect(Collectors.joining("\r\n"));
    assertThat(HostList.parse(text).place(hosts.size() * slots))
        .isEqualTo(
            hosts.stream().flatMap(host -> Collections.nCopies(slots, host).stream()).toList());
  }

  @Property(seed = "2", tries = 100)
  void aRangeNamesEachNumber(
      @ForAll @IntRange(max = 9999) int first, @ForAll @IntRange(min = 1, max = 20) int count) {
    assertThat(
            HostList.parse("r[7]n[%04d-%d]x[0]y".formatted(first, first + count - 1)).place(count))
        .map(Host::name)
        .isEqualTo(
            IntStream.range(first, first + count).mapToObj("r7n%04dx0y"::formatted).toList());
  }

  @Property(seed = "3", tries = 1000)
  void anyTextGivesHostsOrANamedError(@ForAll("texts") String text) {
    long before = allocatedBytes();
    try {
      Host first = HostList.parse(text).place(1).getFirst();
      assertThat(first.toString()).matches("[\\w:][\\w.:@%-]*");
      assertThat(HostList.parse(first.toString()).place(1)).containsExactly(first);
    } catch (HostsException refusal) {
      assertThat(refusal.getMessage())
          .startsWith("--hosts")
          .hasSizeLessThan(300)
          .doesNotContainPattern("\\p{C}");
    }
    assertThat(allocatedBytes() - before).isLessThan(MOST_ALLOCATED_BYTES);
  }

  @Example
  void bracketsOfOneNumberDoNotCopyEveryName() {
    long before = allocatedBytes();
    assertThat(HostRanges.expand("n[1-65536]" + "[1]".repeat(240))).hasSize(65_536);
    assertThat(allocatedBytes() - before).isLessThan(MOST_ALLOCATED_BYTES);
  }

  @Example
  void anEndlessUserNameIsRefusedAtTheFirstHost() {
    assertThatThrownBy(() -> HostList.parse("u".repeat(256) + "@n[1-2]"))
        .hasMessageContaining("is not a user name");
  }

  @Provide
  Arbitrary<List<Host>> hosts() {
    Arbitrary<String> word = Arbitraries.strings().alpha().numeric().ofMinLength(1).ofMaxLength(12);
    Arbitrary<String> name =
        Arbitraries.oneOf(
            word,
            word.map(text -> text + "-1.example"),
            Arbitraries.of("192.0.2.1", "::1", "fd00::2%eth0"));
    return Combinators.combine(word.optional(0.5), name)
        .as(Host::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> texts() {
    Arbitrary<String> token =
        Arbitraries.of(
            "a",
            "1",
            "-",
            "@",
            ":",
            "::",
            "[",
            "]",
            "[1-2]",
            "[0-99999999999]",
            ",",
            " ",
            "\n",
            "%",
            "=",
            "$",
            "'",
            ";",
            " slots=",
            " max_slots=",
            " user=",
            "99999999999");
    return Arbitraries.oneOf(token, token, token, Arbitraries.strings().ofMaxLength(2))
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  private static long allocatedBytes() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
