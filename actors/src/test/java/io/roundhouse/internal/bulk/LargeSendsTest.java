package io.roundhouse.internal.bulk;

import static io.roundhouse.internal.rail.TestRails.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.SalvagedChunk;
import io.roundhouse.internal.rail.TestLink;
import io.roundhouse.internal.rail.TestRails;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.Topic;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The test plays the copy actors of two rails. */
class LargeSendsTest {
  private final TestRails rails = new TestRails(0, 2, 2, "");
  private final Waits waits = new Waits();
  private final Bulk bulk =
      new Bulk(rails.settings, waits, new Shelf(), Runnable::run, rails.clock);
  private final Peer peer = rails.peer(1);
  private final LargeSends sends = bulk.with(peer).sends();

  /** The first is message 0. */
  private Send offer(int bytes) {
    Send send = new Send(rails.world, 1, 3, TestRails.bytes(bytes), false, false);
    assertThat(sends.offer(send)).isTrue();
    return send;
  }

  private void fill(int rail, long advertisedBytes) {
    sends.onFilled(new ChunkReport.Filled(1, rail, 0, 1, CHUNK, advertisedBytes, null));
  }

  private void sweep(long now) {
    bulk.restartWaits();
    waits.see(List.of(), now);
  }

  @Test
  void aSendEndsOnceItsRailsHaveStagedAllOfItBetweenThem() {
    Send send = offer(2 * CHUNK);
    assertThat(TestRails.link(peer, 0).takeDecoded())
        .containsExactly(send.envelope(0, false, null));
    fill(1, 0);
    assertThat(send.isDone()).isFalse();
    fill(0, 0);
    assertThat(send.toCompletableFuture()).isCompleted();
    assertThat(bulk.isSending()).isFalse();
    for (int rail = 0; rail < 2; rail++) {
      assertThat(rails.toldCopy(rail))
          .hasExactlyElementsOfTypes(CopyActor.Offer.class, CopyActor.Withdraw.class);
    }
  }

  @Test
  void aRejectedSendFailsOnlyOnceNoCopyActorReadsItsBuffer() {
    Send send = offer(CHUNK);
    sends.onReceiverDone(0, Fault.of(Fault.Kind.OTHER, "a test"));
    sends.onWithdrawn(0);
    assertThat(send.isDone()).isFalse();
    sends.onWithdrawn(0);
    assertThat(send.failure()).hasMessageEndingWith("a test");
  }

  @Test
  void aReceiveThatFailsDoesNotFailItsSend() {
    Send send = offer(CHUNK);
    sends.onReceiverDone(0, null);
    sends.onWithdrawn(0);
    sends.onWithdrawn(0);
    assertThat(send.toCompletableFuture()).isCompleted();
  }

  @Test
  void anAdvertisedChunkStartsAtOnceButCountsOnlyWhenItIsAdopted() {
    TestLink link = TestRails.link(peer, 1);
    peer.advertisements.add(
        link, 1, new Advertisement(new Topic(Group.WORLD, 3, false), 0, CHUNK, 9));
    Send send = offer(CHUNK);
    assertThat(rails.toldCopy(1))
        .endsWith(new CopyActor.Fill(link, new Grant(0, 0, CHUNK, 9, true, false), null));
    fill(1, CHUNK);
    assertThat(send.isDone()).isFalse();
    sends.onAdopted(0);
    assertThat(send.toCompletableFuture()).isCompleted();
  }

  @Test
  void ofAClosedLinksChunksOnlyThoseThatDidNotArriveAreKeptForTheNextGrant() {
    List<SalvagedChunk> chunks =
        IntStream.range(0, 2)
            .mapToObj(
                i ->
                    new SalvagedChunk(
                        i,
                        new Grant(0, (long) i * CHUNK, CHUNK, i, false, false),
                        MemorySegment.NULL))
            .toList();
    Losses losses = bulk.with(peer).losses();
    losses.onClosedHere(0, 0, chunks);
    losses.onClosedThere(0, 0, 1);
    for (SalvagedChunk chunk : chunks) {
      Grant again = new Grant(0, chunk.grant().offset(), CHUNK, 5, false, true);
      sends.onRegranted(new ChunkReport.Regranted(1, TestRails.link(peer, 1), 1, again));
    }
    assertThat(rails.toldCopy(1))
        .extracting(it -> ((CopyActor.Fill) it).salvaged())
        .containsExactly(null, chunks.get(1));
  }

  @Test
  void aMatchedSendDoesNotWaitWhileAnotherToItsPeerMoves() {
    var _ = offer(4 * CHUNK);
    var _ = offer(CHUNK);
    var _ = offer(CHUNK);
    sends.onMatched(1);
    sweep(10);
    fill(0, 0);
    sweep(20);
    assertThat(waits.lastingSince(10))
        .as("only the unmatched one")
        .extracting(it -> it.message)
        .containsExactly(2L);
    sweep(30);
    assertThat(waits.lastingSince(20))
        .extracting(it -> it.message)
        .containsExactlyInAnyOrder(0L, 1L, 2L);
  }
}
