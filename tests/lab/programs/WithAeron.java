import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.logbuffer.FragmentHandler;
import io.roundhouse.Reduction;
import io.roundhouse.testkit.LocalCluster;
import org.agrona.concurrent.UnsafeBuffer;

/** Passes a sum from Roundhouse through Aeron, in one JVM. */
void main() {
  try (MediaDriver _ = MediaDriver.launch(new MediaDriver.Context().dirDeleteOnShutdown(true));
      Aeron aeron = Aeron.connect();
      Subscription in = aeron.addSubscription("aeron:ipc?term-length=64k", 1);
      Publication out = aeron.addPublication("aeron:ipc?term-length=64k", 1)) {
    UnsafeBuffer message = new UnsafeBuffer(new byte[Integer.BYTES]);
    message.putInt(0, LocalCluster.of(2).call(world -> world.allreduce(21, Reduction.SUM).join()).getFirst());
    while (out.offer(message) < 0) {
      Thread.yield();
    }
    FragmentHandler print = (buffer, offset, _, _) -> IO.println("Aeron carried " + buffer.getInt(offset));
    while (in.poll(print, 1) == 0) {
      Thread.yield();
    }
  }
}
