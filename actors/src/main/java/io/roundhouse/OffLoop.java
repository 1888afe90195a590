package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs codecs and operators, which may take long, away from the event loop. */
final class OffLoop {
  /** Says whose bytes a codec has refused. */
  static final class Undecodable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Undecodable(int source, Throwable cause) {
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
  static <R extends @Nullable Object, T> Request<T> decode(
      Job job, Request<R> operation, Supplier<String> name, Function<R, T> decoder) {
    Promise<R> source = (Promise<R>) operation;
    Promise<T> decoded = Promise.ofOthers(source.loop());
    decoded.onCancel(source::withdraw);
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    source.react(
        () -> {
          if (source.hasFailed()) {
            decoded.settleAs(source);
            return decoded;
          }
          run(
              loader,
              () -> {
                try {
                  end(decoded, name, () -> decoder.apply(source.join()));
                } catch (RuntimeException | Error e) {
                  // Ending it has failed half way, as it may on a full heap. That is a fault of the
                  // rank, as on the loop.
                  job.fail(e);
                  decoded.abandon(Fault.internal(job.world().rank(), e));
                }
              });
          return null;
        });
    return decoded;
  }

  private static <T> void end(Promise<T> decoded, Supplier<String> name, Supplier<T> decoding) {
    T value;
    try {
      value = decoding.get();
    } catch (Undecodable e) {
      decoded.fail(
          Fault.causedBy(String.valueOf(e.getMessage()), Objects.requireNonNull(e.getCause())),
          name.get());
      return;
    }
    decoded.succeed(value);
  }
}
