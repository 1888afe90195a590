package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundledCommandsTest {
  @TempDir Path folder;

  @Test
  void heatGivesTheSameChecksumAndMapOnOneRankAndOnFour() throws Exception {
    String alone = heat("1");
    String together = heat("4");

    assertThat(together).containsPattern("(?m)^rails: .*shm").containsPattern("(?m)^time: ");
    assertThat(checksum(together)).isEqualTo(checksum(alone));
    assertThat(folder.resolve("4.png")).hasSameBinaryContentAs(folder.resolve("1.png"));
    assertThat(ImageIO.read(folder.resolve("4.png").toFile()).getWidth()).isEqualTo(101);
  }

  @Test
  void aFailureOnEveryRankIsOneLine() throws Exception {
    Files.writeString(folder.resolve("notes.png"), "no picture");

    var result = Launch.run(folder, "example", "heat", "-n", "3", "--input", "notes.png");

    assertThat(result.assertExit(1).err().lines())
        .singleElement()
        .asString()
        .contains("notes.png: it is not a PNG image");
  }

  @Tag("large")
  @Test
  void tuneWritesTheProfileThatTheSettingsNameAndAnotherNetworkWarnsOnce() throws Exception {
    String setting = "-Droundhouse.profile=net.conf";

    var tuned =
        Launch.run(
            folder,
            "tune",
            "--out",
            "net.conf",
            "--time",
            "1s",
            setting,
            "-Droundhouse.transports=tcp");
    var used = Launch.run(folder, "bench", "barrier", "--time", "1ms", setting);

    assertThat(tuned.assertExit(0).out()).isEqualTo("profile: net.conf\nreport: net.html\n");
    assertThat(tuned.err()).doesNotContain("another network");
    assertThat(folder.resolve("net.html")).content().contains("<svg");
    assertThat(used.assertExit(0).err())
        .containsOnlyOnce("from another network")
        .contains("uses shm");
  }

  @Test
  void benchPrintsRowsAndNothingElse() throws Exception {
    var result =
        Launch.run(folder, "bench", "bandwidth", "--sizes", "8,65536", "--time", "20ms", "--csv");

    assertThat(result.assertExit(0).out())
        .matches("bandwidth,8,\\d+\\.\\d+\nbandwidth,65536,\\d+\\.\\d+\n");
  }

  @Test
  void infoListsTheRails() throws Exception {
    assertThat(Launch.run(folder, "info").assertExit(0).out())
        .contains("memlock limit: ", "shm: would be used", "verbs");
  }

  private String heat(String ranks) throws Exception {
    return Launch.run(
            folder,
            "example",
            "heat",
            "-n",
            ranks,
            "--size=101",
            "--steps=60",
            "--output",
            ranks + ".png")
        .assertExit(0)
        .out();
  }

  private static String checksum(String out) {
    return out.lines().filter(l -> l.matches("checksum: [0-9a-f]{16}")).findFirst().orElseThrow();
  }
}
