package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Hands what a control plane reports to the test's thread, in order. */
public final class ControlInbox implements ControlPlane.Listener {
  public static final class Message {
    public final int peer;
    public final byte[] bytes;
    public final List<Integer> descriptors;

    Message(int peer, byte[] bytes, List<Integer> descriptors) {
      this.peer = peer;
      this.bytes = bytes;
      this.descriptors = descriptors;
    }
  }

  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  @Override
  public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
    events.add(new Message(peer, message, descriptors));
  }

  @Override
  public void onLost(int peer, String cause) {
    events.add("rank " + peer + ": " + cause);
  }

  public Message nextMessage() throws InterruptedException {
    return next(Message.class);
  }

  public String nextLoss() throws InterruptedException {
    return next(String.class);
  }

  boolean isEmpty() {
    return events.isEmpty();
  }

  private <T> T next(Class<T> kind) throws InterruptedException {
    Object event = events.take();
    assertThat(event).isInstanceOf(kind);
    return kind.cast(event);
  }
}
