package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs with default settings. The lab runs these tests again with native access denied. */
class InProcessTest {
  @Test
  void mixedTrafficIsRightWithUsualAndWithTinyBuffers() {
    LocalCluster.of(4).run(world -> MixedTrafficTest.mix(world, 3, 60));
    LocalCluster.of(3)
        .withConfig(ConfigFactory.parseString("roundhouse {" + Clusters.TINY + "}"))
        .run(world -> MixedTrafficTest.mix(world, 4, 60));
  }

  @Test
  void aSleepingRankIsWoken() {
    LocalCluster.of(2)
        .withConfig(
            ConfigFactory.parseString("roundhouse.progress { spin = 0, lend-threads = off }"))
        .run(
            world -> {
              for (int round = 0; round < 2000; round++) {
                assertThat(world.allreduce(round, Reduction.SUM).join()).isEqualTo(2 * round);
              }
            });
  }

  @Test
  void aRankThatHasClosedFailsThoseThatNeedIt() {
    LocalCluster.of(2)
        .run(
            world -> {
              if (world.rank() == 0) {
                assertThatThrownBy(world.receive(1, 0)::join)
                    .isInstanceOf(RankFailedException.class);
              }
            });
  }

  @Test
  void aJobOfOneRankStartsAndAllocates() {
    try (Roundhouse job = Roundhouse.start()) {
      RegisteredBuffer buffer = job.allocate(ElementType.INT, 100_000);
      int[] data = Clusters.pattern(100_000, 1);
      int[] copy = new int[data.length];
      job.world().allgather(Buffer.of(data), buffer).join();
      job.world().allgather(buffer, Buffer.of(copy)).join();
      buffer.close();

      assertThat(copy).isEqualTo(data);
      assertThat(buffer.span.isAlive()).isFalse();
    }
  }

  @Test
  void ranksThatDisagreeOnASettingAreToldWhich() {
    List<CompletableFuture<Roundhouse>> starts =
        Bootstraps.inProcess(3).stream()
            .map(
                rank ->
                    CompletableFuture.supplyAsync(
                        () ->
                            ScopedValue.where(Startup.BOOTSTRAP, rank)
                                .call(
                                    () ->
                                        Roundhouse.start(
                                            ConfigFactory.parseString(
                                                rank.rank() == 2
                                                    ? "roundhouse.messages.eager-limit = 100"
                                                    : ""))),
                        Thread.ofPlatform()::start))
            .toList();

    assertThat(starts)
        .allSatisfy(
            start ->
                assertThatThrownBy(start::join)
                    .hasMessageContaining(
                        "eager-limit, but it is 8192 on rank 0 and 100 on rank 2"));
  }

  @Test
  void roundhouseReadsNothingUnderProc(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("reads.jfr");
    try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.enable("jdk.FileRead").withoutThreshold().with("throttle", "off");
      recording.start();
      Files.readString(Files.writeString(folder.resolve("witness"), "reads are recorded"));
      LocalCluster.of(2).run(world -> world.barrier().join());
      Roundhouse.start().close();
      recording.dump(file);
    }

    assertThat(
            RecordingFile.readAllEvents(file).stream()
                .map(read -> String.valueOf(read.getString("path"))))
        .anyMatch(path -> path.endsWith("witness"))
        .noneMatch(path -> path.startsWith("/proc/sys") || path.startsWith("/proc/thread-self"));
  }
}
