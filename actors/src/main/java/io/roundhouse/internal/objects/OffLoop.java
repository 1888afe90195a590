package io.roundhouse.internal.objects;

import io.roundhouse.Request;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.request.Derived;
import io.roundhouse.internal.request.Failure;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.wire.Fault;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs codecs and operators, which may take long, away from the event loop. */
public final class OffLoop {
  /** Says whose bytes a codec has refused. */
  public static final class Undecodable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Undecodable(int source, Throwable cause) {
      super("the object from rank " + source + " cannot be decoded", cause);
    }
  }

  private OffLoop() {}

  /**
   * The loader is that of the thread which started the operation, where a codec may look for
   * classes.
   */
  static void run(@Nullable ClassLoader loader, Runnable work) {
    Thread thread =
        Thread.ofVirtual()
            .name("roundhouse-codec")
            .inheritInheritableThreadLocals(false)
            .unstarted(work);
    thread.setContextClassLoader(loader);
    thread.start();
  }

  /**
   * Yields what the decoder makes of an operation's result, and can be withdrawn like that
   * operation.
   */
  public static <R extends @Nullable Object, T> Request<T> decode(
      Job job, Promise<R> source, Object name, Function<R, T> decoder) {
    Promise<T> decoded =
        new Derived<>(source.home) {
          @Override
          public void withdraw(Fault fault) {
            source.withdraw(fault);
          }

          @Override
          protected List<Promise<?>> limitedParts() {
            return List.of(source);
          }
        };
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Runnable decoding =
        () -> {
          try {
            decoded.end(decoder.apply(source.join()));
          } catch (Undecodable e) {
            decoded.end(
                new Failure(
                    Fault.causedBy(
                        String.valueOf(e.getMessage()), Objects.requireNonNull(e.getCause())),
                    name));
          }
        };
    source.listen(
        new Promise.Listener() {
          @Override
          protected @Nullable Promise<?> onEnded() {
            if (source.hasFailed()) {
              decoded.settleAs(source);
              return decoded;
            }
            run(loader, () -> failRankIfItThrows(job, decoded, decoding));
            return null;
          }
        });
    return decoded;
  }

  /**
   * Ending a request may fail half way on a full heap. That is a fault of the rank, as on the loop.
   */
  private static void failRankIfItThrows(Job job, Promise<?> decoded, Runnable decoding) {
    try {
      decoding.run();
    } catch (RuntimeException | Error e) {
      job.fail(e);
      decoded.abandon(Fault.internal(job.world().group.rank(), e));
    }
  }
}
