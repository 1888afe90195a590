package io.roundhouse.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.LinkOffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final long BIG = 0x0123_4567_89ab_cdefL;
  private static final int SMALLEST_FRAME_LIMIT = 192;

  private final FrameMemory ring = new FrameMemory(new byte[512]);

  @Test
  void aSignatureKeepsItsFieldsApart() {
    Signature signature = Signature.of(27, 7, 0xffff, -5, BIG);
    assertThat(
            List.of(
                signature.operation(), signature.type(), signature.reduction(), signature.root()))
        .containsExactly(27, 7, 0xffff, -5);
  }

  @Test
  void everyNoticeSurvivesTheSmallestFrame() {
    Fault fault = Fault.rankFailed(3, "went to Zürich");
    LinkSetup.Step offer = new LinkSetup.Offer(new LinkOffer(List.of(BIG, -1L), List.of()));
    for (Notice notice :
        List.of(
            new Notice.Credit(true, BIG, BIG + 1),
            new Notice.Done(BIG),
            new Notice.Reject(BIG, fault),
            new Notice.Revoke(-BIG, Notice.Revoke.EVERYTHING, fault),
            new Notice.Inquiry(-BIG, BIG, 7, new Signature(1, 2)),
            new Notice.LinkLost(2, BIG, BIG + 1),
            new Notice.Negotiation(new LinkSetup(1, 2, BIG, offer)),
            new Notice.Negotiation(new LinkSetup(1, 2, BIG, new LinkSetup.Ready())),
            new Notice.Negotiation(new LinkSetup(1, 2, BIG, new LinkSetup.Broken("cut"))),
            new Notice.Closing(),
            new Notice.Farewell())) {
      assertThat(sendAndRead(notice)).isEqualTo(notice);
    }
  }

  @Test
  void aLongReasonIsCutToFit() {
    Notice read = sendAndRead(new Notice.Reject(1, Fault.of(Fault.Kind.OTHER, "x".repeat(5000))));
    assertThat(((Notice.Reject) read).fault().reason()).matches("x{100,192}");
  }

  private Notice sendAndRead(Notice notice) {
    NoticeFrame frame = new NoticeFrame(BIG, notice, SMALLEST_FRAME_LIMIT);
    frame.writeTo(ring, 8);
    assertThat(Frames.sequence(ring, 8)).isEqualTo(BIG);
    return NoticeFrame.read(ring, 8, frame.frameBytes());
  }
}
