package io.roundhouse.internal.loop;

/** Takes the messages that come to one of an actor's addresses. */
public interface Handler<T> {
  void onMessage(T message);
}
