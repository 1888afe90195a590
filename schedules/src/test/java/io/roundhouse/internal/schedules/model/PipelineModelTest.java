package io.roundhouse.internal.schedules.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineModelTest {
  /** 64 bytes take 1 s in, 2 s out and 0.5 s directly. */
  private static final List<CopyRates> COPIES = List.of(new CopyRates(1, 64, 32, 128));

  private static final PipelineModel SHARED = new PipelineModel(COPIES, 0, 0.25, 3, 6, 0, 0);
  private static final PipelineModel WIRED = new PipelineModel(COPIES, 16, 0.25, 3, 6, 5, 0.5);

  @Test
  void copyThenSendAddsUpTheStages() {
    assertThat(SHARED.pipelinedSeconds(256, 0, Chunking.fixed(1024, 1))).isEqualTo(6 + 4 + 3 + 8);
    assertThat(WIRED.pipelinedSeconds(256, 0, Chunking.fixed(256, 1))).isEqualTo(21 + 16);
    assertThat(WIRED.eagerSeconds(256, 0)).isEqualTo(4 + 16 + 3 + 8);
  }

  @Test
  void aFullPipelineGoesAtItsSlowestStage() {
    Chunking chunks = Chunking.fixed(64, 8);
    assertThat(SHARED.pipelinedSeconds(256, 0, chunks)).isEqualTo(6 + 1 + 3 + 8 + 0.75);
    assertThat(WIRED.pipelinedSeconds(256, 0, chunks)).isEqualTo(6 + 1 + 16 + 0.75 + 3 + 2);
  }

  @Test
  void aWindowOfOneWaitsForEachGrant() {
    assertThat(SHARED.pipelinedSeconds(128, 0, Chunking.fixed(64, 1))).isEqualTo(6 + 6 + 3 + 6);
  }

  @Test
  void growingChunksSaveGaps() {
    // 128, 256 and 128 bytes.
    assertThat(WIRED.pipelinedSeconds(512, 0, new Chunking(32, 2, 256, 8)))
        .isEqualTo(6 + 2 + 32 + 0.5 + 3 + 4);
  }

  @Test
  void zeroCopyHasOneStage() {
    assertThat(SHARED.zeroCopySeconds(256, 0)).isEqualTo(9 + 2);
    assertThat(WIRED.zeroCopySeconds(256, 0)).isEqualTo(9 + 16);
    assertThat(WIRED.registeringSeconds(256, 0)).isEqualTo(25 + 5 + 128);
  }

  @Test
  void copyRatesFollowTheFootprint() {
    List<CopyRates> curve = List.of(new CopyRates(100, 6, 6, 6), new CopyRates(10_000, 2, 6, 6));
    PipelineModel model = new PipelineModel(curve, 0, 0, 0, 0, 0, 0);

    assertThat(model.copiesAt(1).in()).isEqualTo(6);
    assertThat(model.copiesAt(1000).in()).isCloseTo(3, within(1e-9));
    assertThat(model.copiesAt(10_000).in()).isEqualTo(2);
    assertThat(model.copiesAt(1 << 30).in()).isEqualTo(2);
  }

  @Test
  void aDearerGapCallsForLargerChunks() {
    Chunking cheap = adapter(1e-8, 1e-6).bestChunking(Chunking.fixed(64, 8));
    Chunking dear = adapter(5e-6, 1e-6).bestChunking(Chunking.fixed(64, 8));

    assertThat(dear.first()).isGreaterThan(cheap.first());
    assertThat(dear.largest()).isGreaterThan(cheap.largest());
  }

  @Test
  void theEagerLimitIsWhereOneMoreCopyCostsAHandshake() {
    // A microsecond copies 20,000 bytes.
    assertThat(adapter(0, 1e-6).eagerLimit(Chunking.fixed(1 << 20, 8))).isEqualTo(16_384);
    assertThat(adapter(0, 0).eagerLimit(Chunking.fixed(1 << 20, 8))).isEqualTo(1024);
  }

  private static PipelineModel adapter(double gap, double handshake) {
    List<CopyRates> copies = List.of(new CopyRates(1, 2e10, 2e10, 2e10));
    return new PipelineModel(copies, 1e10, gap, 1e-6, handshake, 0, 0);
  }
}
