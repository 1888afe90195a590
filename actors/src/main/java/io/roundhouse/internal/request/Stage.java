package io.roundhouse.internal.request;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A request that a callback's stage ends. */
final class Stage<T extends @Nullable Object> extends Derived<T> {
  private final CompletableFuture<T> stage;

  /** Whether a later stage gets its failure, or its callback has been shown that. */
  private volatile boolean passedOn;

  /** With {@code shown}, the callback sees that future's failure, and the stage only repeats it. */
  Stage(Requests home, CompletableFuture<T> stage, @Nullable CompletableFuture<?> shown) {
    super(home);
    this.stage = stage;
    var _ =
        stage.whenComplete(
            (_, _) -> {
              if (shown != null && shown.isCompletedExceptionally()) {
                onPassedOn();
              }
              onStageEnded();
            });
  }

  /** A stage runs later callbacks before the one that ends this request. */
  @Override
  public boolean isDone() {
    if (!super.isDone() && stage.isDone()) {
      try {
        end(stage.join());
      } catch (CompletionException | CancellationException e) {
        fail(e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e);
        if (passedOn) {
          onSeen();
        }
      }
    }
    return super.isDone();
  }

  @Override
  protected boolean takesLimit() {
    return false;
  }

  @Override
  CompletableFuture<T> future() {
    onPassedOn();
    return stage;
  }

  private void onPassedOn() {
    passedOn = true;
    onSeen();
  }

  /** A stage would swallow what a full heap throws here, and the waiters would sleep for ever. */
  private void onStageEnded() {
    try {
      endWithStage();
    } catch (RuntimeException | Error e) {
      if (home.loop != null) {
        home.loop.onFault(e);
      }
      endWithStage();
    }
  }

  private void endWithStage() {
    if (isDone()) {
      runListeners();
    }
  }
}
