package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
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
