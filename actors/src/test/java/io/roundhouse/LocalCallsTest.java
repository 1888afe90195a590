package io.roundhouse;

import static io.roundhouse.Communicator.ANY_SOURCE;
import static io.roundhouse.Communicator.ANY_TAG;
import static io.roundhouse.Communicator.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Calls that end on the calling rank, whatever the protocol. */
class LocalCallsTest {
  @Test
  void cancelFailsOnlyAnUnmatchedReceive() {
    Clusters.of(1)
        .run(
            world -> {
              int[] into = new int[1];
              Request<Status> cancelled = world.receive(Buffer.of(into), ANY_SOURCE, 0);
              cancelled.cancel();
              assertThatThrownBy(cancelled::join).isInstanceOf(CancelledException.class);
              Request<Status> matched = world.receive(Buffer.of(into), 0, 0);
              world.send(Buffer.of(new int[] {5}), 0, 0).join();
              matched.cancel();
              assertThat(matched.join().count()).isEqualTo(1);
              assertThat(into).containsExactly(5);
            });
  }

  @Test
  void noRankSucceedsAtOnceAndWrongArgumentsThrow() {
    Clusters.of(1)
        .run(
            world -> {
              Buffer one = Buffer.of(new int[1]);
              assertThat(world.send(one, NO_RANK, 0).isDone()).isTrue();
              assertThat(world.receive(one, NO_RANK, 0).join())
                  .isEqualTo(new Status(NO_RANK, ANY_TAG, 0));
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> world.send(one, -1, 0))
                  .withMessageContaining("destination is -1");
              assertThatIllegalArgumentException().isThrownBy(() -> world.send(one, ANY_SOURCE, 0));
              assertThatIllegalArgumentException().isThrownBy(() -> world.send(one, 0, ANY_TAG));
              assertThatIllegalArgumentException().isThrownBy(() -> world.receive(one, 1, 0));
              assertThatIllegalArgumentException().isThrownBy(() -> world.probe(0, -1));
              Buffer readOnly = Buffer.of(ByteBuffer.allocate(4).asReadOnlyBuffer());
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> world.receive(readOnly, 0, 0))
                  .withMessageContaining("read-only");
            });
  }

  @Test
  void wrongArgumentsThrowAndUseUpNoTurn() {
    Clusters.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new double[10]);
              if (world.rank() == 0) {
                assertThatIllegalArgumentException().isThrownBy(() -> world.broadcast(data, 2));
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.allreduce(data, Reduction.XOR));
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.allreduce(data, data.slice(0, 9), Reduction.SUM));
                assertThatIllegalArgumentException()
                    .isThrownBy(
                        () -> world.allreduce(data.slice(0, 9), data.slice(1, 9), Reduction.SUM))
                    .withMessageContaining("overlap");
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }
}
