package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Links whose connecting blocks and times out, as on RoCE while ARP gets no answer. */
class SlowConnectionTest {
  @Test
  void aPeerIsDialledUntilItAnswersWhileOtherTrafficGoesOn() throws Exception {
    AtomicBoolean dropping = new AtomicBoolean();
    Semaphore attempts = new Semaphore(0);
    CountDownLatch trafficWentOn = new CountDownLatch(1);
    Runnable dial =
        () -> {
          if (dropping.get()) {
            attempts.release();
            Uninterruptibly.await(trafficWentOn::await);
            dropping.set(attempts.availablePermits() < 3);
            throw new TransportException("timed out", TransportException.Blame.NETWORK);
          }
        };

    Clusters.runScoped(
        Intercepted.of(
            new TcpTransport(),
            (rank, method, real) -> rank == 0 && method.equals("dial") ? dial : real.call()),
        3,
        "transports = tcp",
        world -> {
          Buffer data = Buffer.of(new int[1]);
          switch (world.rank()) {
            case 0 -> {
              world.sendSynchronous(data, 1, 0).join();
              dropping.set(true);
              Request<Void> late = world.send(Buffer.of(new int[] {7}), 2, 0);
              attempts.acquire();
              world.sendSynchronous(data, 1, 0).join();
              assertThat(late.isDone()).isFalse();
              trafficWentOn.countDown();
              late.join();
            }
            case 1 -> {
              world.receive(data, 0, 0).join();
              world.receive(data, 0, 0).join();
            }
            default -> {
              trafficWentOn.await();
              assertThat(world.receive(0, 0).join().ints()).containsExactly(7);
            }
          }
        });
    assertThat(attempts.availablePermits()).isEqualTo(3);
  }
}
