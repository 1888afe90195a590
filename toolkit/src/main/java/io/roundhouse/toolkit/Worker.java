package io.roundhouse.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.Communicator;
import io.roundhouse.RoundhouseException;
import io.roundhouse.Status;
import io.roundhouse.TimedOutException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's part in running a pool's tasks: one thread takes them in, and the others compute. */
final class Worker {
  /** Tasks that have waited so long are behind a long one, and go back for another worker. */
  private static final Duration PATIENCE = Duration.ofNanos(3 * Master.AHEAD_NANOS);

  private static final int LONGEST_STACK = 1 << 16;

  private final Communicator ranks;
  private final TaskPool.Work<byte[], byte[]> work;
  private final ArrayDeque<Parcel.Item> queue = new ArrayDeque<>();
  private Parcel outcomes = new Parcel();
  private long lastTakenNanos;
  private boolean isStopped;

  Worker(Communicator ranks, TaskPool.Work<byte[], byte[]> work) {
    this.ranks = ranks;
    this.work = work;
  }

  /** Returns when rank 0 says that all tasks have ended, which it does with an empty parcel. */
  void serve(int threads) {
    List<Thread> computing = new ArrayList<>();
    try {
      for (int i = 0; i < threads; i++) {
        computing.add(
            Thread.ofPlatform().name("roundhouse-task-" + i).daemon().start(this::compute));
      }
      for (Parcel parcel = nextParcel(); !parcel.items.isEmpty(); parcel = nextParcel()) {
        accept(parcel);
      }
    } finally {
      stop();
      computing.forEach(Thread::interrupt);
    }
  }

  private Parcel nextParcel() {
    while (true) {
      Duration limit = handBackIfStuck() ? PATIENCE : Parcel.LONGEST_WAIT;
      Status found;
      try {
        found = ranks.probe(Master.RANK, Parcel.TO_WORKER).orTimeout(limit).join();
      } catch (TimedOutException nothingYet) {
        continue;
      }
      return Parcel.receive(ranks, found);
    }
  }

  private synchronized void accept(Parcel parcel) {
    lastTakenNanos = queue.isEmpty() ? System.nanoTime() : lastTakenNanos;
    queue.addAll(parcel.items);
    notifyAll();
  }

  /** Returns whether it holds anything that may yet get stuck. */
  private synchronized boolean handBackIfStuck() {
    if (System.nanoTime() - lastTakenNanos > PATIENCE.toNanos()) {
      queue.forEach(task -> outcomes.add(task.as(Parcel.Kind.NOT_BEGUN)));
      queue.clear();
      report();
    }
    return !queue.isEmpty() || !outcomes.items.isEmpty();
  }

  private void compute() {
    try {
      for (Parcel.Item task; (task = take()) != null; ) {
        if (task.kind() == Parcel.Kind.SUSPECT) {
          Parcel news = new Parcel();
          news.add(task.as(Parcel.Kind.BEGUN));
          news.deliver(ranks);
        }
        long start = System.nanoTime();
        Parcel.Item outcome = run(task);
        onEnded(outcome, System.nanoTime() - start);
      }
    } catch (RuntimeException | Error e) {
      // Its task would be lost, so the whole pool must fail. After a failed send, it has already.
      if (!isStopped() && !(e instanceof RoundhouseException)) {
        TaskPool.revoke(ranks);
        throw e;
      }
    }
  }

  private Parcel.Item run(Parcel.Item task) {
    try {
      return new Parcel.Item(task.id(), Parcel.Kind.RESULT, work.apply(task.bytes()));
    } catch (Throwable thrown) {
      StringWriter stack = new StringWriter();
      thrown.printStackTrace(new PrintWriter(stack));
      String text =
          stack.getBuffer().substring(0, Math.min(LONGEST_STACK, stack.getBuffer().length()));
      return new Parcel.Item(task.id(), Parcel.Kind.THROWN, text.getBytes(UTF_8));
    }
  }

  private synchronized Parcel.@Nullable Item take() {
    while (queue.isEmpty() && !isStopped) {
      try {
        wait();
      } catch (InterruptedException e) {
        // Only a stop ends the thread. An earlier task may have left this interrupt.
      }
    }
    var _ = Thread.interrupted();
    lastTakenNanos = System.nanoTime();
    return isStopped ? null : queue.removeFirst();
  }

  private synchronized void onEnded(Parcel.Item outcome, long nanos) {
    outcomes.add(outcome);
    outcomes.nanos += nanos;
    if (queue.isEmpty() || outcomes.isFull() || outcomes.nanos >= Master.AHEAD_NANOS / 2) {
      report();
    }
  }

  /** A send fails only with rank 0 or this rank, which the next probe then shows. */
  private void report() {
    if (!outcomes.items.isEmpty() && !isStopped) {
      try {
        var _ = outcomes.send(ranks, Master.RANK, Parcel.TO_MASTER);
      } catch (IllegalStateException closed) {
        isStopped = true;
      }
      outcomes = new Parcel();
    }
  }

  private synchronized boolean isStopped() {
    return isStopped;
  }

  private synchronized void stop() {
    isStopped = true;
    notifyAll();
  }
}
