package io.roundhouse.internal.cli.hosts;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostListTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a, b,a,                                | a b a
          a slots=2 max_slots=4                  | a a
          a max-slots=2                          | a a
          a:2 binding=user:0,1 user=me ifhn=a-ib | me@a me@a
          me@corp.example@a:1,b:0                | me@corp.example@a
          node[08-10,7]                          | node08 node09 node10 node7
          r[1-2]n[1,3].x,b                       | r1n1.x r1n3.x r2n1.x r2n3.x b
          me@n[9-10]:2                           | me@n9 me@n9 me@n10 me@n10
          worker.1.x,worker.2.x                  | worker.1.x worker.2.x
          10.0.0.[1-2]                           | 10.0.0.1 10.0.0.2
          fd00::1:2,me@[fe80::1%ib0]:2,[::1]     | fd00::1:2 me@fe80::1%ib0 me@fe80::1%ib0 ::1
          """)
  void readsTheUsualForms(String line, String hosts) {
    assertThat(oneRankASlot(HostList.parse(line))).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -V                            | is not a host name
          me@-V                         | is not a host name
          -V@a                          | is not a user name
          a user=-V                     | is not a user name
          a;b                           | is not a host name
          $(b)                          | is not a host name
          a:2:3                         | is not a host name
          n[1-2                         | is not a host name
          slots=2                       | is not a host name
          a b                           | hosts need commas or new lines
          a slot=2                      | is not one of slots=N
          a port=22                     | ~/.ssh/config
          a:                            | is not a number of slots
          a slots=-1                    | is not a number of slots
          a:99999999999                 | is not a number of slots
          a:2 slots=3                   | disagrees
          a slots=1 slots=2             | repeats
          a slots=3 max_slots=2         | more slots than max_slots
          n[4-1]                        | backwards
          n[a-c]                        | needs numbers
          n[0-999999999999999999]       | limit of 65536 hosts
          n[1-9999][1-9999][1-9999]     | limit of 65536 hosts
          n[1-60000],m[1-60000]         | limit of 65536 hosts
          """)
  void aMistakeNamesFileAndLine(String line, String complaint) throws IOException {
    Path file = Files.writeString(folder.resolve("hosts"), "# rack 1\r\n\r\ngood\r\n" + line);

    assertThatThrownBy(() -> HostList.read(file))
        .isInstanceOf(HostsException.class)
        .hasMessageStartingWith(file + ":4: ")
        .hasMessageContaining(complaint);
  }

  @Test
  void refusesAFileWithoutSlots() throws IOException {
    Path file = Files.writeString(folder.resolve("hosts"), "# none\nhead slots=0\n");

    assertThatThrownBy(() -> HostList.read(file)).hasMessage(file + " lists no host with a slot");
  }

  @Test
  void readsUtf16() throws IOException {
    Path file = Files.writeString(folder.resolve("hosts"), "a\r\nb:2\r\n", UTF_16);

    assertThat(oneRankASlot(HostList.read(file))).isEqualTo("a b b");
  }

  @Test
  void ranksFillSlotsInOrderAndWrapUpToMaxSlots() {
    assertThat(names(HostList.parse("a:2,b").place(1))).isEqualTo("a");
    assertThat(names(HostList.parse("a:2,b").place(7))).isEqualTo("a a b a a b a");
    assertThat(names(HostList.parse("a:2 max_slots=3\nb").place(7))).isEqualTo("a a b a b b b");
    assertThatThrownBy(() -> HostList.parse("a:2 max_slots=3").place(4))
        .hasMessageContaining("allow only 3 ranks");
  }

  @Test
  void theSpellingOfAFileDoesNotChangeItsMeaning() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<String> expected = new ArrayList<>();
      List<String> lines = new ArrayList<>();
      for (int count = 1 + random.nextInt(6); count > 0; count--) {
        String host =
            pick(random, "", "me@") + pick(random, "a", "w.1.x", "w.2.x", "10.0.0.1", "fd00::2");
        int slots = 1 + random.nextInt(3);
        expected.addAll(Collections.nCopies(slots, host));
        lines.add(pick(random, "", " \t", "# b:2"));
        for (String line : spell(random, host, slots)) {
          lines.add(
              pick(random, "", " ", "\t") + line + pick(random, "", " ", "#x", "\t# slots=9"));
        }
      }
      String newline = pick(random, "\n", "\r\n", "\r");
      String text =
          pick(random, "", "\uFEFF") + String.join(newline, lines) + pick(random, "", newline);

      assertThat(oneRankASlot(HostList.read(Files.writeString(folder.resolve("hosts"), text))))
          .as("seed %d: %s", seed, text)
          .isEqualTo(String.join(" ", expected));
    }
  }

  private static List<String> spell(Random random, String host, int slots) {
    String gap = pick(random, " ", "\t", "  ", "\u00a0");
    return switch (random.nextInt(3)) {
      case 0 -> Collections.nCopies(slots, host);
      case 1 ->
          List.of(
              host.replace("fd00::2", "[fd00::2]")
                  + ":"
                  + slots
                  + pick(random, "", gap + "binding=rr"));
      default ->
          List.of(
              host
                  + gap
                  + pick(random, "slots=", "slots = ", "cpu=")
                  + slots
                  + pick(random, "", gap + "max_slots=4"));
    };
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String oneRankASlot(HostList list) {
    return names(list.place((int) list.slots()));
  }

  private static String names(List<Host> hosts) {
    return hosts.stream().map(Host::toString).collect(joining(" "));
  }
}
