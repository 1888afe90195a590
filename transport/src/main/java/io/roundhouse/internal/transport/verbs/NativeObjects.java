package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Logging;
import java.util.ArrayDeque;
import java.util.Deque;

/** Native objects, destroyed in the reverse order of their making. Closing twice does nothing. */
final class NativeObjects implements AutoCloseable {
  private final Deque<Runnable> destructors = new ArrayDeque<>();

  void onClose(Runnable destructor) {
    destructors.push(destructor);
  }

  long own(long object, Verbs destructor) {
    onClose(() -> destructor.run(object));
    return object;
  }

  @Override
  public void close() {
    while (!destructors.isEmpty()) {
      try {
        destructors.pop().run();
      } catch (VerbsException e) {
        // A dead adapter refuses even this; the other objects must still go.
        Logging.of(NativeObjects.class).warn("While closing: {}", e.getMessage());
      }
    }
  }
}
