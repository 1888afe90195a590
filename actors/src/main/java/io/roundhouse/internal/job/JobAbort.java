package io.roundhouse.internal.job;

import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Ends this rank because some rank has aborted the job. */
public final class JobAbort {
  private static final Logger LOG = Logging.of(JobAbort.class);

  /**
   * For passing the news on. The aborting rank stays longer, so that the others hear of the abort
   * before they see it end.
   */
  private static final Duration RELAYING_TIME = Duration.ofMillis(300);

  private static final Duration ANNOUNCING_TIME = Duration.ofSeconds(1);

  private static volatile IntConsumer onExit = _ -> {};

  private final int rank;
  private final Fuse fuse;
  private final boolean ownsProcess;
  private @Nullable Thread ending;

  JobAbort(int rank, Fuse fuse, boolean ownsProcess) {
    this.rank = rank;
    this.fuse = fuse;
    this.ownsProcess = ownsProcess;
  }

  /**
   * The listener hears which rank has aborted the job, if this process is about to exit for that.
   */
  public static void onExit(IntConsumer listener) {
    onExit = listener;
  }

  /** Returns the thread that ends the rank. The first abort counts. */
  synchronized Thread begin(Notice.Aborted notice) {
    if (ending == null) {
      ending = Thread.ofPlatform().name("roundhouse-abort").daemon(false).start(() -> end(notice));
    }
    return ending;
  }

  private void end(Notice.Aborted notice) {
    boolean isOwn = notice.rank() == rank;
    if (isOwn && notice.exits()) {
      LOG.error("Rank {} aborts the job with exit code {}", rank, notice.exitCode());
    }
    if (ownsProcess && notice.exits()) {
      onExit.accept(notice.rank());
    }
    Uninterruptibly.await(() -> Thread.sleep(isOwn ? ANNOUNCING_TIME : RELAYING_TIME));
    if (ownsProcess && notice.exits()) {
      LateSends.abandonAll();
      System.exit(notice.exitCode());
    }
    fuse.blow(notice.fault());
  }
}
