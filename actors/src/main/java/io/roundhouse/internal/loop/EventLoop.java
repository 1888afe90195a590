package io.roundhouse.internal.loop;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.Sleeper;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * Runs actors' messages, and has the progress actor poll between them.
 *
 * <p>The loop has one owner at a time. Its own thread owns it by default, and gives it up in two
 * cases: while it is <em>asleep</em>, and while it <em>stands by</em> because application threads
 * are lending theirs. A lent thread lets go without waking anybody, so that back-to-back operations
 * cost no wake-up; the thread that stands by notices and takes over.
 */
public final class EventLoop implements Executor, AutoCloseable {
  /** How much an actor may copy or reduce before it has to {@link #defer} the rest. */
  public static final int SLICE_BYTES = 256 << 10;

  private static final int TASKS_BETWEEN_POLLS = 64;
  private static final long SHORTEST_STANDBY_NANOS = 50_000;
  private static final long LONGEST_STANDBY_NANOS = 1_000_000;
  private static final long CONTENDED_STANDBY_NANOS = 5_000_000;
  private static final long HANDOVER_PATIENCE_NANOS = 200_000;

  private final int index;
  private final boolean lendThreads;
  private final Idler idler;
  private final Consumer<Throwable> faults;
  private final Unfinished unfinished = new Unfinished();
  private final Thread ownThread;
  private final Callbacks callbacks = new Callbacks();
  private final RunQueue tasks = new RunQueue();
  private final Sleeper sleeper;
  private final JoinHabit habit = new JoinHabit(SystemNanoClock.INSTANCE);
  private final AtomicInteger owned = new AtomicInteger();
  private final AtomicInteger parkedWaiters = new AtomicInteger();
  private final AtomicInteger lentWaits = new AtomicInteger();

  private volatile boolean asleep;
  private volatile boolean summoned;
  private volatile boolean wanted;
  private volatile boolean stopped;

  /** Once an operation has been lost, no later one may overtake it. */
  private volatile boolean takesOperations = true;

  /** Plain, since a thread only ever asks whether it is the owner itself. */
  private @Nullable Thread owner;

  // These belong to the owner.
  private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
  private final Postponed postponed = new Postponed();
  private @Nullable ActorRef<PollOrder> poller;
  private boolean armed;
  private int tasksSincePoll;
  private @Nullable Awaitable awaited;

  /**
   * Creates a loop whose thread has yet to start.
   *
   * @param index its place among its rank's loops
   * @param faults gets what is thrown outside any actor, and must allocate nothing
   */
  public EventLoop(
      String name,
      int index,
      boolean lendThreads,
      Idler idler,
      Sleeper sleeper,
      Consumer<Throwable> faults) {
    this.sleeper = sleeper;
    this.faults = faults;
    this.index = index;
    this.lendThreads = lendThreads;
    this.idler = idler;
    ownThread =
        Thread.ofPlatform()
            .name(name)
            .daemon()
            .inheritInheritableThreadLocals(false)
            .unstarted(this::run);
  }

  public void start() {
    ownThread.start();
  }

  public Unfinished unfinished() {
    return unfinished;
  }

  /** For the owner. Null while there is no progress actor. */
  public void pollWith(@Nullable ActorRef<PollOrder> progress) {
    poller = progress;
  }

  int index() {
    return index;
  }

  /**
   * For the owner. Runs the next slice of some long work after the next poll, and never inside the
   * call that starts an operation.
   */
  public void defer(Runnable slice) {
    deferred.addLast(slice);
  }

  /** For the owner. Runs a task after this time, or sooner if the loop would else go to sleep. */
  public void postpone(Runnable task, long nanos) {
    postponed.add(task, nanos);
  }

  /** Lets the port wake the sleeping loop. */
  public void watch(Port port) {
    port.wakeWith(sleeper);
  }

  @Override
  public void execute(Runnable task) {
    send(null, task);
  }

  void send(@Nullable LoopRef<?> address, Object message) {
    if (isOwner()) {
      tasks.addAsOwner(address, message);
    } else {
      sendFromOutside(address, message);
    }
  }

  private void sendFromOutside(@Nullable LoopRef<?> address, Object message) {
    if (!stopped) {
      tasks.addFromOutside(address, message);
      summonIfUnowned();
    }
  }

  /** Runs users' code on the loop's own thread, never on a lent one, which may hold their locks. */
  public void runCallback(Runnable callback) {
    callbacks.add(callback);
    if (stopped) {
      callbacks.runOrphans();
    } else {
      summonIfUnowned();
    }
  }

  /** Logs the running callback if it has taken longer than the limit. Call it from a timer. */
  public void reportSlowCallback(long limitNanos) {
    callbacks.reportIfSlow(ownThread, limitNanos);
  }

  /** Whether the caller is running the loop, and so must not wait for it. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isOwner() {
    return owner == Thread.currentThread();
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isOwnThread() {
    return ownThread == Thread.currentThread();
  }

  public boolean isAsleep() {
    return asleep;
  }

  /** Tells an actor to start an operation, and runs the first steps if the loop is free. */
  public <T> void submit(LoopRef<T> actor, T operation) {
    try {
      // Not by way of send(), whose profile the compilers should find free of other threads.
      if (!mayLend() || !tryAcquire()) {
        if (takesOperations) {
          sendFromOutside(actor, operation);
        }
        return;
      }
      try {
        tasks.addAsOwner(actor, operation);
        tasks.run(TASKS_BETWEEN_POLLS);
      } finally {
        release(false);
      }
    } catch (RuntimeException | Error e) {
      takesOperations = false;
      faults.accept(e);
    }
  }

  /**
   * Call it after a large operation has been submitted. A thread that stands by is slow to notice
   * one.
   */
  public void onLargeSubmitted() {
    if (habit.onLargeStarted() && !asleep) {
      summonIfUnowned();
    }
  }

  /** Waits until the thing is done or the caller is interrupted, running the loop if it may. */
  public void await(Awaitable thing) {
    habit.onJoin();
    if (mayLend() && (tryAcquire() || takeOver(thing))) {
      serveUntilDone(thing);
    }
    if (!thing.isDone()) {
      parkedWaiters.incrementAndGet();
      try {
        if (!asleep) {
          summonIfUnowned();
        }
        thing.parkUntilDone();
      } finally {
        parkedWaiters.decrementAndGet();
      }
    }
  }

  /** Called by the progress actor after an empty poll: pauses, and says whether to poll again. */
  public boolean keepPolling() {
    Awaitable thing = awaited;
    boolean otherWork = !tasks.isEmpty() || !callbacks.isEmpty() || postponed.isDue() || stopped;
    if (otherWork || (thing == null ? wanted : thing.isDone())) {
      return false;
    }
    return idler.pause(thing != null, parkedWaiters.get() > 0);
  }

  private boolean mayLend() {
    Thread caller = Thread.currentThread();
    return lendThreads && !caller.isVirtual() && !caller.isInterrupted() && takesOperations;
  }

  private boolean tryAcquire() {
    if (isOwned() || !owned.compareAndSet(0, 1)) {
      return false;
    }
    owner = Thread.currentThread();
    return true;
  }

  private boolean isOwned() {
    return owned.get() != 0;
  }

  private void letGo() {
    owner = null;
    owned.set(0);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The own thread may need this core to let go.
  private boolean takeOver(Awaitable thing) {
    long start = System.nanoTime();
    wanted = true;
    try {
      while (!thing.isDone() && System.nanoTime() - start < HANDOVER_PATIENCE_NANOS) {
        if (tryAcquire()) {
          return true;
        }
        Thread.yield();
      }
      return false;
    } finally {
      wanted = false;
    }
  }

  private void serveUntilDone(Awaitable thing) {
    awaited = thing;
    try {
      if (armed) {
        // Disarmed ports wake nobody, so the own thread must go from sleeping to standing by.
        disarm();
        sleeper.wake();
      }
      idler.onJoin();
      while (!thing.isDone() && callbacks.isEmpty() && !tasks.isInterrupted() && !stopped) {
        if (!turn()) {
          break;
        }
      }
      tasks.run(TASKS_BETWEEN_POLLS);
    } catch (RuntimeException | Error e) {
      faults.accept(e);
    } finally {
      awaited = null;
      lentWaits.lazySet(lentWaits.get() + 1);
      release(parkedWaiters.get() > 0);
    }
  }

  private void release(boolean othersWait) {
    // Deferred work can wait for a thread that stands by, as the caller may join at once.
    boolean workLeft = !tasks.isEmpty() || (asleep && !(deferred.isEmpty() && postponed.isEmpty()));
    tasks.restoreInterrupt();
    letGo();
    if (othersWait || workLeft || tasks.hasOutsideTasks() || !callbacks.isEmpty()) {
      summon();
    }
  }

  private void summonIfUnowned() {
    if (!isOwned()) {
      summon();
    }
  }

  private void summon() {
    summoned = true;
    if (asleep) {
      sleeper.wake();
    } else {
      LockSupport.unpark(ownThread);
    }
  }

  /** Does a bounded amount of work. Returns false once the loop has been idle for long enough. */
  private boolean turn() {
    int ran = tasks.run(TASKS_BETWEEN_POLLS);
    if (ran > 0) {
      idler.reset();
      tasksSincePoll += ran;
      if (tasksSincePoll < TASKS_BETWEEN_POLLS) {
        return true;
      }
    }
    tasksSincePoll = 0;
    int polls = order(PollOrder.POLL);
    if (!deferred.isEmpty()) {
      tasks.addAsOwner(null, deferred.removeFirst());
    }
    if (postponed.isDue()) {
      tasks.addAsOwner(null, postponed.takeFirst());
    }
    if (tasks.run(TASKS_BETWEEN_POLLS) != polls) {
      idler.reset();
      return true;
    }
    return polls == 0 ? ran > 0 : !idler.isExhausted();
  }

  /** Returns how many tasks that has queued. */
  private int order(PollOrder order) {
    if (poller == null) {
      return 0;
    }
    poller.tell(order);
    return 1;
  }

  private void run() {
    sleeper.prepareThread();
    while (!stopped) {
      summoned = false;
      try {
        if (!tryAcquire() || !serveUntilIdle()) {
          standBy();
        } else {
          sleep();
        }
      } catch (RuntimeException | Error e) {
        faults.accept(e);
        asleep = false;
        if (isOwner()) {
          letGo();
        }
        LockSupport.parkNanos(CONTENDED_STANDBY_NANOS);
      }
    }
    callbacks.runOrphans();
  }

  /** Returns true with the ports armed and the loop still owned; false once it has let go. */
  private boolean serveUntilIdle() {
    disarm();
    idler.reset();
    while (!stopped) {
      if (callbacks.run()) {
        idler.reset();
      } else if (wanted) {
        break;
      }
      if (!turn() && armForSleep()) {
        return true;
      }
    }
    // What is queued is left to the thread that wants the loop, or is found again after standby.
    summoned = false;
    letGo();
    return false;
  }

  private boolean armForSleep() {
    if (!postponed.isEmpty()) {
      tasks.addAsOwner(null, postponed.takeFirst());
      return false;
    }
    int expectedTasks = order(PollOrder.ARM);
    armed = true;
    if (tasks.run(TASKS_BETWEEN_POLLS) == expectedTasks && deferred.isEmpty()) {
      return true;
    }
    disarm();
    idler.reset();
    return false;
  }

  private void disarm() {
    if (armed) {
      armed = false;
      order(PollOrder.DISARM);
    }
  }

  private void sleep() {
    tasks.shrink();
    int waitsBefore = lentWaits.get();
    asleep = true;
    letGo();
    if (!tasks.hasOutsideTasks() && callbacks.isEmpty() && !summoned && !stopped) {
      sleeper.sleep();
    }
    asleep = false;
    if (lentWaits.get() != waitsBefore) {
      standBy();
    }
  }

  /** Returns when called for, or when the loop lies unowned and no thread has come back to it. */
  private void standBy() {
    long pause = SHORTEST_STANDBY_NANOS;
    while (!summoned && !stopped) {
      int waitsBefore = lentWaits.get();
      // On contended cores, a thread that has not come back may only be waiting for one.
      LockSupport.parkNanos(
          this, idler.isContended() ? CONTENDED_STANDBY_NANOS : SHORTEST_STANDBY_NANOS);
      if (!isOwned() && lentWaits.get() == waitsBefore) {
        return;
      }
      do {
        pause = Math.min(2 * pause, LONGEST_STANDBY_NANOS);
        if (summoned || stopped) {
          return;
        }
        LockSupport.parkNanos(this, pause);
      } while (isOwned());
    }
  }

  /** Stops the loop and waits until no thread runs it. Callbacks still queued run first. */
  @Override
  public void close() {
    takesOperations = false;
    stopped = true;
    sleeper.wake();
    LockSupport.unpark(ownThread);
    Uninterruptibly.await(
        () -> {
          ownThread.join();
          while (!isOwner() && !tryAcquire()) {
            Thread.sleep(1);
          }
        });
    owner = ownThread;
    sleeper.close();
  }
}
