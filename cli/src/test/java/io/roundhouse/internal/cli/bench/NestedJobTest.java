package io.roundhouse.internal.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Rail;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.testkit.LocalCluster;
import org.junit.jupiter.api.Test;

class NestedJobTest {
  @Test
  void aFailureOnOneRankReachesAllAndTheNextJobHasItsOwnSettings() {
    Config tcp = ConfigFactory.parseString("roundhouse.transports = [tcp]");
    Config wrong = ConfigFactory.parseString("roundhouse.pipeline.slots = 0");
    LocalCluster.of(2)
        .run(
            world -> {
              assertThatThrownBy(() -> NestedJob.start(world, world.rank() == 1 ? wrong : tcp))
                  .isInstanceOf(UnavailableException.class)
                  .hasMessageContaining("on rank 1")
                  .hasMessageContaining("pipeline.slots");
              try (Roundhouse job = NestedJob.start(world, tcp)) {
                assertThat(job.rails()).extracting(Rail::transport).containsExactly("tcp");
                assertThat(job.world().rank()).isEqualTo(world.rank());
                assertThat(job.world().allreduce(1, Reduction.SUM).join()).isEqualTo(2);
              }
            });
  }
}
