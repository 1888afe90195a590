package io.roundhouse.internal.loop;

/** How a loop reaches its progress actor. Each call queues one message, if there is an actor. */
public interface Poller {
  /** For a loop whose progress actor has not started, or has stopped. */
  Poller NONE =
      new Poller() {
        @Override
        public boolean poll() {
          return false;
        }

        @Override
        public boolean arm() {
          return false;
        }

        @Override
        public void disarm() {}
      };

  /** Polls until something happens or the loop says stop. Returns whether there is an actor. */
  boolean poll();

  /** Asks all ports for a wake-up, then polls once. Returns whether there is an actor. */
  boolean arm();

  void disarm();
}
