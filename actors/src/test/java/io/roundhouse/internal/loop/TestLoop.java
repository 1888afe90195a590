package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.Sleeper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A loop whose own thread never starts, so that the test decides when anything runs. */
public final class TestLoop {
  private static final class Sleepless implements Sleeper {
    @Override
    public void watch(int descriptor) {}

    @Override
    public void sleep() {}

    @Override
    public void wake() {}

    @Override
    public void close() {}
  }

  private final List<Throwable> faults = new ArrayList<>();
  public final EventLoop loop =
      new EventLoop(
          "test",
          0,
          true,
          new Idler(Duration.ZERO, false, false, System::nanoTime, () -> {}),
          new Sleepless(),
          faults::add);

  /** It has no loop, so asking a request about itself runs nothing. */
  public final Requests home = new Requests(null);

  /** Collects what comes to an address. */
  public <T> List<T> inbox(LoopRef<T> address) {
    List<T> received = new ArrayList<>();
    address.bind(received::add);
    return received;
  }

  /** Delivers a message and those that follow from it, but no deferred work. */
  public <T> void tell(LoopRef<T> address, T message) {
    loop.submit(address, message, 0);
    rethrow();
  }

  /** Acts as an actor on the loop would, and then delivers the messages that follow. */
  public void run(Runnable action) {
    assertThat(loop.enter()).isTrue();
    action.run();
    loop.leave();
    rethrow();
  }

  /** Does one piece of deferred work, if there is any. */
  public void turn() {
    assertThat(loop.borrow(new Promise<Void>(home))).isTrue();
    loop.turn(true);
    loop.giveBack();
    rethrow();
  }

  private void rethrow() {
    if (!faults.isEmpty()) {
      throw new AssertionError("an actor threw", faults.getFirst());
    }
  }
}
