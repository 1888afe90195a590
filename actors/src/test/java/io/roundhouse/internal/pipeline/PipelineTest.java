package io.roundhouse.internal.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.BehaviorTestKit;
import akka.actor.testkit.typed.javadsl.TestInbox;
import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.Arena;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copy and post actors, one message at a time, on a link that has two staging slots. */
class PipelineTest {
  private static final int PEER = 1;
  private static final long MESSAGE = 7;
  private static final int CHUNK = 64;

  private final SlotPool staging =
      new SlotPool(
          Arena.ofAuto().allocate(2 * (ChunkHeader.BYTES + CHUNK), 64), ChunkHeader.BYTES + CHUNK);
  private final List<Integer> postedTo = new ArrayList<>();
  private final List<Slot> drained = new ArrayList<>();
  private final CachedNanoClock clock = new CachedNanoClock();
  private final List<Runnable> postponed = new ArrayList<>();
  private final List<Runnable> afterPoll = new ArrayList<>();
  private boolean linkIsFull;
  private boolean linkIsClosed;
  private final Link link =
      (Link)
          Proxy.newProxyInstance(
              Link.class.getClassLoader(),
              new Class<?>[] {Link.class},
              (_, method, arguments) ->
                  switch (method.getName()) {
                    case "peer" -> PEER;
                    case "roundTripNanos" -> 0L;
                    case "isClosed" -> linkIsClosed;
                    case "retainsChunks", "reachesArrays" -> true;
                    case "claimChunk" -> staging.acquire();
                    case "postChunk" -> !linkIsFull && postedTo.add((Integer) arguments[1]);
                    case "recycle" -> {
                      staging.release((Slot) arguments[0]);
                      yield null;
                    }
                    default -> throw new UnsupportedOperationException(method.getName());
                  });

  private final TestInbox<CopyActor.Command> toCopy = TestInbox.create();
  private final TestInbox<PostActor.Command> toPost = TestInbox.create();
  private final TestInbox<ChunkReport> reports = TestInbox.create();
  private final BehaviorTestKit<CopyActor.Command> copy =
      BehaviorTestKit.create(
          new CopyActor(
              toCopy.getRef(),
              new CopyActor.Wiring(
                  0,
                  new PortWindow(CHUNK, CHUNK, clock),
                  toPost.getRef(),
                  reports.getRef(),
                  drained::add,
                  (task, nanos) -> (nanos == 0 ? afterPoll : postponed).add(task),
                  clock),
              Assertions::fail));
  private final BehaviorTestKit<PostActor.Command> post =
      BehaviorTestKit.create(new PostActor(toCopy.getRef(), Assertions::fail));
  private final byte[] data = new byte[3 * CHUNK];

  private void offerAndGrant(boolean paced, int chunks) {
    new Random(1).nextBytes(data);
    copy.run(new CopyActor.Offer(PEER, MESSAGE, span(data), paced, false, false));
    grant(0, chunks);
  }

  private void grant(int first, int end) {
    copy.run(
        new CopyActor.Granted(
            link,
            IntStream.range(first, end)
                .mapToObj(i -> new Grant(MESSAGE, (long) i * CHUNK, CHUNK, 10 + i, false, false))
                .toList()));
    settle();
  }

  private void tellPost(PostActor.Command command) {
    post.run(command);
    settle();
  }

  private void settle() {
    while (toCopy.hasMessages() || toPost.hasMessages() || !afterPoll.isEmpty()) {
      toPost.getAllReceived().forEach(post::run);
      toCopy.getAllReceived().forEach(copy::run);
      afterPoll.forEach(Runnable::run);
      afterPoll.clear();
    }
  }

  private static Span span(byte[] bytes) {
    return Contiguous.of(bytes, bytes.length, ElementType.BYTE);
  }

  @Test
  void aChunkWaitsForASlotUntilAnEarlierOneIsAcknowledged() {
    offerAndGrant(false, 3);
    assertThat(postedTo).containsExactly(10, 11);
    assertThat(reports.hasMessages()).isFalse();
    tellPost(new PostActor.Acknowledged(link, 1));
    assertThat(postedTo).containsExactly(10, 11, 12);
    reports.expectMessage(new ChunkReport.Filled(PEER, 0, MESSAGE, 3, data.length, 0, null));
    tellPost(new PostActor.Acknowledged(link, 3));
    assertThat(staging.anyTaken()).isFalse();
  }

  @Test
  void pacedChunksKeepWithinThePortWindow() {
    offerAndGrant(true, 3);
    assertThat(postedTo).containsExactly(10);
    tellPost(new PostActor.Acknowledged(link, 1));
    assertThat(postedTo).containsExactly(10, 11);
  }

  @Test
  void aSlowSendShowsThatItMoves() {
    offerAndGrant(false, 1);
    clock.advance(Duration.ofSeconds(1).toNanos());
    grant(1, 2);
    reports.expectMessage(new ChunkReport.Filled(PEER, 0, MESSAGE, 2, 2 * CHUNK, 0, null));
  }

  @Test
  void chunksKeepTheirOrderWhileTheLinkIsFull() {
    linkIsFull = true;
    offerAndGrant(false, 2);
    assertThat(postedTo).isEmpty();
    linkIsFull = false;
    tellPost(new PostActor.Retry(link));
    assertThat(postedTo).containsExactly(10, 11);
  }

  @Test
  void aClosedLinkGivesBackItsSlotsAndCopiesOfWhatItMayHaveLost() {
    offerAndGrant(false, 2);
    tellPost(new PostActor.Acknowledged(link, 1));
    linkIsClosed = true;
    List<SalvagedChunk> lost = new ArrayList<>();
    copy.run(new CopyActor.Closed(link, lost::addAll));
    settle();
    assertThat(lost).extracting(SalvagedChunk::index).containsExactly(1L);
    assertThat(lost.getFirst().payload().toArray(JAVA_BYTE))
        .isEqualTo(Arrays.copyOfRange(data, CHUNK, 2 * CHUNK));
    assertThat(staging.anyTaken()).isFalse();
  }

  @Test
  void aGrantForAWithdrawnSendIsRefused() {
    offerAndGrant(false, 0);
    copy.run(new CopyActor.Withdraw(PEER, MESSAGE));
    grant(0, 1);
    assertThat(reports.getAllReceived()).endsWith(new ChunkReport.Withdrawn(PEER, MESSAGE));
    assertThat(ChunkHeader.isRefusal(staging.get(0).memory(), MESSAGE, 0)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anArrivedChunkIsDrainedIntoItsReceiveUnlessThatIsDetached(boolean detached) {
    offerAndGrant(false, 1);
    byte[] target = new byte[CHUNK];
    Context context = new Context(Group.world(0, 2), new Requests(null), null, 0);
    Receive<?> receive = new Receive<>(context, PEER, 0, span(target), false);

    copy.run(
        new CopyActor.Drain(
            new Pull(link, 0, MESSAGE, receive, 0, CHUNK, false, false, null, null),
            staging.get(0),
            detached));
    assertThat(target).isEqualTo(detached ? new byte[CHUNK] : Arrays.copyOf(data, CHUNK));
    assertThat(drained).containsExactly(staging.get(0));
  }
}
