package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
  private static final String TEXT = "a \"sum\"\\\n</script>";

  @TempDir Path folder;

  @Tag("large")
  @Test
  void theTimelineHasEveryRanksOperationsRoundsAndChunks() throws Exception {
    Launch.run(
            folder, "run", "--trace", "a, b.json", "-cp", Launch.TEST_CLASSES, Sums.class.getName())
        .assertExit(0);
    // The file's suffix makes this a strict JSON parser.
    List<? extends Config> events =
        ConfigFactory.parseFile(folder.resolve("a, b.json").toFile()).getConfigList("traceEvents");
    for (int rank = 0; rank < 2; rank++) {
      int process = rank + 1;
      List<? extends Config> own =
          events.stream().filter(it -> it.getInt("pid") == process).toList();
      assertThat(named(own, "process_name").getString("args.name")).isEqualTo("rank " + rank);
      Config sum = named(own, "allreduce(100000 LONG, ");
      assertThat(named(own, "allreduce(1 LONG, ").getString("args.failure")).contains(TEXT);
      for (String part : List.of("round ", "from rank " + (1 - rank))) {
        assertThat(named(own, part).getDouble("ts"))
            .isBetween(sum.getDouble("ts"), sum.getDouble("ts") + sum.getDouble("dur"));
      }
      assertThat(named(own, "round ").getString("args.collective"))
          .isEqualTo("allreduce #1 on world");
    }
    Config send = named(events, "send(");
    Config receive = named(events, "receive(");
    assertThat(
            List.of(
                send.getInt("args.bytes"),
                receive.getInt("args.bytes"),
                named(events, "allreduce(100000").getInt("args.bytes")))
        .containsExactly(12, 12, 800_000);
    assertThat(receive.getString("args.matched")).isEqualTo("rank 1, tag 7");
    assertThat(
            events.stream()
                .filter(it -> it.hasPath("cat"))
                .map(it -> it.getString("ph") + it.getLong("tid")))
        .containsExactly("s" + send.getLong("tid"), "f" + receive.getLong("tid"));
  }

  @Test
  void aRecordingWithoutRoundhouseEventsIsNamed() throws Exception {
    try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.start();
      recording.dump(folder.resolve("other.jfr"));
    }
    assertThat(Launch.run(folder, "trace", "other.jfr").assertExit(2).err())
        .contains("no Roundhouse events in [other.jfr]");
    assertThat(folder.resolve("trace.json")).doesNotExist();
  }

  private static Config named(List<? extends Config> events, String start) {
    return events.stream()
        .filter(it -> it.getString("name").startsWith(start))
        .findFirst()
        .orElseThrow();
  }

  static final class Sums {
    static void main() {
      try (Roundhouse job = Roundhouse.start()) {
        job.world().allreduce(Buffer.of(new long[100_000]), Reduction.SUM).join();
        if (job.world().rank() == 1) {
          job.world().send(Buffer.of(new int[3]), 0, 7).join();
        } else {
          job.world().receive(Buffer.of(new int[9]), Communicator.ANY_SOURCE, 7).join();
        }
        Reduction throwing =
            Reduction.ofLongs(
                "throwing",
                (_, _) -> {
                  throw new ArithmeticException(TEXT);
                });
        job.world().allreduce(1L, throwing).exceptionally(_ -> 0L).join();
      }
    }
  }
}
