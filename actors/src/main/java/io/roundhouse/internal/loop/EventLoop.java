package io.roundhouse.internal.loop;

import io.roundhouse.Request;
import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.Sleeper;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/**
 * Delivers actors' messages, and has the progress actor poll between them.
 *
 * <p>The loop has one owner at a time. Its own thread owns it by default, and gives it up in two
 * cases: while it is <em>asleep</em>, and while it <em>stands by</em> because application threads
 * are lending theirs. A lent thread lets go without waking anybody, so that back-to-back operations
 * cost no wake-up; the thread that stands by notices and takes over.
 */
public final class EventLoop implements Executor, AutoCloseable {
  /** How much an actor may copy or reduce before it has to {@link #defer} the rest. */
  public static final int SLICE_BYTES = 256 << 10;

  /** From this size, an operation is worth waking the loop's thread for. */
  private static final long LARGE_BYTES = 16 << 10;

  private static final int MESSAGES_BETWEEN_POLLS = 64;
  private static final long SHORTEST_STANDBY_NANOS = 50_000;
  private static final long LONGEST_STANDBY_NANOS = 1_000_000;
  private static final long CONTENDED_STANDBY_NANOS = 5_000_000;
  private static final long HANDOVER_PATIENCE_NANOS = 200_000;
  private static final long NOBODY = 0;

  private final int index;
  private final Idler idler;
  private final Consumer<Throwable> faults;
  private final Thread ownThread;
  private final Callbacks callbacks = new Callbacks();
  private final RunQueue queue;
  private final Sleeper sleeper;
  private final JoinHabit habit = new JoinHabit(SystemNanoClock.INSTANCE);

  /** The owner's thread id. */
  private final AtomicLong owner = new AtomicLong();

  private final AtomicInteger parkedWaiters = new AtomicInteger();
  private final AtomicInteger lentWaits = new AtomicInteger();
  private volatile boolean lends;
  private volatile boolean asleep;
  private volatile boolean summoned;
  private volatile boolean wanted;
  private volatile boolean stopped;

  /** Once an operation has been lost, no later one may overtake it. */
  private volatile boolean takesOperations = true;

  // These belong to the owner.
  private final Chores chores = new Chores();
  private @Nullable Poller poller;
  private boolean armed;
  private int messagesSincePoll;

  /**
   * Creates a loop whose thread has yet to start.
   *
   * @param index its place among its rank's loops
   * @param faults gets what is thrown on the loop, and must allocate nothing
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
    this.idler = idler;
    lends = lendThreads;
    queue = new RunQueue(this::onFault);
    ownThread = new LoopThread(this::run, name);
  }

  private static final class LoopThread extends Thread {
    LoopThread(Runnable loop, String name) {
      super(null, loop, name, 0, /* inheritInheritableThreadLocals= */ false);
      setDaemon(true);
    }
  }

  /** Whether the caller is the own thread of any loop, and so the one that runs its callbacks. */
  public static boolean isLoopThread() {
    return Thread.currentThread() instanceof LoopThread;
  }

  public void start() {
    ownThread.start();
  }

  /** For the owner. Null says that the actors are stopping, after which no thread is lent. */
  public void pollWith(@Nullable Poller progress) {
    poller = progress;
    lends = lends && progress != null;
  }

  int index() {
    return index;
  }

  /**
   * For the owner. Runs the next slice of some long work after the next poll, and never inside the
   * call that starts an operation.
   */
  public void defer(Runnable slice) {
    chores.defer(slice);
  }

  /** For the owner. Runs a task after this time, or sooner if the loop would else go to sleep. */
  public void postpone(Runnable task, long nanos) {
    chores.postpone(task, nanos);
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
    // A callback's message must stay behind the operations that it has started.
    if (isOwner() && !callbacks.isRunning()) {
      queue.addBehindOutside(address, message);
    } else {
      sendFromOutside(address, message);
    }
  }

  /** For the owner. */
  void pass(LoopRef<?> address, Object message) {
    queue.add(address, message);
  }

  private void sendFromOutside(@Nullable LoopRef<?> address, Object message) {
    if (!stopped) {
      queue.addFromOutside(address, message);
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
  public boolean isOwner() {
    return owner.get() == Thread.currentThread().threadId();
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean isOwnThread() {
    return ownThread == Thread.currentThread();
  }

  /** Whether there are more loops than cores. */
  public boolean isCrowded() {
    return !idler.coreForLoop;
  }

  public boolean isAsleep() {
    return asleep;
  }

  /** Tells an actor to start an operation, and runs the first steps if the loop is free. */
  @CompiledAlone
  public <T> void submit(LoopRef<T> actor, T operation, long bytes) {
    if (enter()) {
      actor.deliver(operation);
      leave();
    } else {
      submitFromOutside(actor, operation);
    }
    // A thread that stands by is slow to notice work.
    if (bytes >= LARGE_BYTES && habit.onLargeStarted() && !asleep) {
      summonIfUnowned();
    }
  }

  private void submitFromOutside(LoopRef<?> actor, Object operation) {
    try {
      if (takesOperations) {
        sendFromOutside(actor, operation);
      }
    } catch (RuntimeException | Error e) {
      onFault(e);
    }
  }

  /**
   * Lends the caller to the loop, if that is free and no message is ahead. The caller may then hand
   * an actor its message directly, and must {@link #leave}.
   */
  public boolean enter() {
    Thread caller = Thread.currentThread();
    return mayLend(caller)
        && owner.compareAndSet(NOBODY, caller.threadId())
        && (queue.isEmpty() || catchUp());
  }

  private boolean mayLend(Thread caller) {
    return lends && !caller.isVirtual() && !caller.isInterrupted();
  }

  private boolean catchUp() {
    runQueued();
    if (queue.isEmpty() && lends) {
      return true;
    }
    letGo(true);
    return false;
  }

  /** Delivers what follows from a lent thread's message, and lets go. */
  @CompiledAlone
  public void leave() {
    if (!queue.isEmpty()) {
      runQueued();
    }
    letGo(false);
  }

  /** For the owner. The actors get no more messages. */
  public void fail(Throwable cause) {
    queue.fail(cause);
  }

  /** Fails the rank, and allocates nothing. Any thread may call it. */
  public void onFault(Throwable cause) {
    takesOperations = false;
    lends = false;
    faults.accept(cause);
  }

  /**
   * Lends a thread that is about to wait, if it may be. It then calls {@link #turn} for as long as
   * it waits, and at last {@link #giveBack}.
   */
  public boolean borrow(Request<?> awaited) {
    habit.onJoin();
    Thread caller = Thread.currentThread();
    if (!mayLend(caller)
        || !(owner.compareAndSet(NOBODY, caller.threadId()) || takeOver(awaited))) {
      return false;
    }
    if (armed) {
      // Disarmed ports wake nobody, so the own thread must go from sleeping to standing by.
      setArmed(false);
      sleeper.wake();
    }
    idler.onJoin();
    return true;
  }

  public void giveBack() {
    lentWaits.lazySet(lentWaits.get() + 1);
    if (!queue.isEmpty()) {
      runQueued();
    }
    letGo(parkedWaiters.get() > 0);
  }

  /** Has the loop's own thread serve a thread that parks, until that calls it again with false. */
  public void setParked(boolean parked) {
    parkedWaiters.addAndGet(parked ? 1 : -1);
    if (parked && !asleep) {
      summonIfUnowned();
    }
  }

  /**
   * For the owner. Polls and delivers a bounded amount, or else pauses for a moment. Returns false
   * once the loop has been idle for long enough, or a lent thread has to let go.
   */
  @CompiledAlone
  public boolean turn(boolean lent) {
    try {
      if (queue.isEmpty() || messagesSincePoll >= MESSAGES_BETWEEN_POLLS) {
        messagesSincePoll = 0;
        int found = poller == null || queue.isBroken() ? 0 : poller.poll();
        if (chores.isAnyDue()) {
          queue.add(null, chores.takeNext());
        } else if (found == 0 && queue.isEmpty()) {
          return (lent ? idler.spin() : idler.spinBriefly())
              || (mayGoOn(lent) && idler.pause(lent, parkedWaiters.get() > 0));
        }
      }
      messagesSincePoll += queue.run(MESSAGES_BETWEEN_POLLS);
      idler.reset();
    } catch (RuntimeException | Error e) {
      fail(e);
    }
    return mayGoOn(lent);
  }

  private boolean mayGoOn(boolean lent) {
    return !lent
        || (callbacks.isEmpty()
            && lends
            && !queue.interrupted
            && !Thread.currentThread().isInterrupted());
  }

  private void runQueued() {
    try {
      queue.run(MESSAGES_BETWEEN_POLLS);
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  private boolean tryAcquire() {
    return owner.get() == NOBODY && owner.compareAndSet(NOBODY, Thread.currentThread().threadId());
  }

  @SuppressWarnings("ThreadPriorityCheck") // The own thread may need this core to let go.
  private boolean takeOver(Request<?> awaited) {
    long start = System.nanoTime();
    wanted = true;
    try {
      while (!awaited.isDone() && System.nanoTime() - start < HANDOVER_PATIENCE_NANOS) {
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

  private void letGo(boolean othersWait) {
    boolean workLeft = othersWait || !queue.isEmpty();
    if (queue.interrupted) {
      queue.interrupted = false;
      Thread.currentThread().interrupt();
    }
    if (asleep) {
      workLeft |= !chores.isEmpty();
      owner.set(NOBODY);
    } else {
      // Without a fence, a message that comes just now may go unseen. The thread that stands by
      // finds it, as it does the chores, unless the caller comes back first.
      owner.lazySet(NOBODY);
    }
    if (workLeft || queue.hasOutsideTasks() || !callbacks.isEmpty()) {
      summon();
    }
  }

  private void summonIfUnowned() {
    if (owner.get() == NOBODY) {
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

  private void run() {
    sleeper.prepareThread();
    while (!stopped) {
      summoned = false;
      try {
        if (tryAcquire() && serveUntilIdle()) {
          sleep();
        } else {
          standBy();
        }
      } catch (RuntimeException | Error e) {
        onFault(e);
        asleep = false;
        owner.compareAndSet(ownThread.threadId(), NOBODY);
        LockSupport.parkNanos(CONTENDED_STANDBY_NANOS);
      }
    }
    callbacks.runOrphans();
  }

  /** Returns true with the ports armed and the loop still owned; false once it has let go. */
  private boolean serveUntilIdle() {
    setArmed(false);
    idler.reset();
    while (!stopped) {
      if (callbacks.run()) {
        idler.reset();
      } else if (wanted) {
        break;
      }
      if (!turn(false) && armForSleep()) {
        return true;
      }
    }
    // What is queued is left to the thread that wants the loop, or is found again after standby.
    summoned = false;
    owner.set(NOBODY);
    return false;
  }

  private boolean armForSleep() {
    if (!chores.isEmpty()) {
      queue.add(null, chores.takeNext());
      return false;
    }
    setArmed(true);
    if ((poller == null || queue.isBroken() || poller.poll() == 0) && queue.isEmpty()) {
      return true;
    }
    setArmed(false);
    idler.reset();
    return false;
  }

  private void setArmed(boolean wakeUp) {
    if (armed != wakeUp && poller != null) {
      try {
        poller.setArmed(wakeUp);
      } catch (RuntimeException | Error e) {
        poller = null;
        fail(e);
      }
    }
    armed = wakeUp;
  }

  private void sleep() {
    queue.shrink();
    int waitsBefore = lentWaits.get();
    asleep = true;
    owner.set(NOBODY);
    if (!queue.hasOutsideTasks() && callbacks.isEmpty() && !summoned && !stopped) {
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
      if (owner.get() == NOBODY && lentWaits.get() == waitsBefore) {
        return;
      }
      do {
        pause = Math.min(2 * pause, LONGEST_STANDBY_NANOS);
        if (summoned || stopped) {
          return;
        }
        LockSupport.parkNanos(this, pause);
      } while (owner.get() != NOBODY);
    }
  }

  /** Stops the loop and waits until no thread runs it. Callbacks still queued run first. */
  @Override
  public void close() {
    takesOperations = false;
    lends = false;
    stopped = true;
    sleeper.wake();
    LockSupport.unpark(ownThread);
    Uninterruptibly.await(
        () -> {
          ownThread.join();
          while (owner.get() != ownThread.threadId() && !isOwner() && !tryAcquire()) {
            Thread.sleep(1);
          }
        });
    owner.set(ownThread.threadId());
    sleeper.close();
  }
}
