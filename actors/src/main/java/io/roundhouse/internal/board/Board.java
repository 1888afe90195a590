package io.roundhouse.internal.board;

import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.function.IntConsumer;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * One rank's view of a board: a panel for each member of a team, which only that member writes. All
 * members count the same <em>steps</em>. In each, a member may pin data and take what the others
 * have pinned, and then it is done with that step.
 *
 * <pre>
 * panel | done | asleep for | shelf | the log of calls | a cell for each of the latest steps | slots |
 * cell  | step | 40 bits of digest, 24 of the data's offset | data, if it fits |
 * </pre>
 */
public final class Board {
  /** In place of an offset. The board now waits, and will say when it is worth asking again. */
  public static final int NOT_YET = -1;

  /** In place of an offset: that member has come to this step by other calls. */
  public static final int OUT_OF_STEP = -2;

  /** Added to an offset at which no data lies, but a list of the member's loans. */
  public static final int LENT = 1 << 23;

  /** How many steps a member may be ahead of the slowest. */
  public static final int CELLS = 256;

  /** Processors prefetch lines in pairs. */
  private static final int PAIR_BYTES = 128;

  private static final int CELL_BYTES = 2 * PAIR_BYTES;

  private static final int CELL_HEADER_BYTES = 16;
  private static final int OFFSET_BITS = 24;
  private static final long OFFSET_MASK = (1 << OFFSET_BITS) - 1;
  private static final int SLOTS = 7;

  private static final int DONE = 0;
  private static final int ASLEEP_FOR = PAIR_BYTES;
  private static final int SHELF = 2 * PAIR_BYTES;
  private static final int LOG = 4096;
  private static final int FIRST_CELL = LOG + CallLog.BYTES;
  private static final int FIRST_SLOT = FIRST_CELL + CELLS * CELL_BYTES;
  public static final int PANEL_BYTES = FIRST_SLOT + SLOTS * Round.SLOT_BYTES;

  private static final int NOBODY = -1;

  /** Under a microsecond, once compiled. */
  private static final int LOOKS = 1000;

  /** In a young job, a look is slow and takes the core from the compilers. */
  private static final int WAITS_BEFORE_LOOKING = 300_000;

  private static final int WAITS_AFTER_LOOKING_IN_VAIN = 32;

  public final FrameMemory own;

  /** This rank's index in the team. */
  public final int place;

  private final FrameMemory[] panels;
  private final BoardWatch watch;
  private final IntConsumer wake;
  private final Runnable onReady;

  private final long[] lastStepInSlot = new long[SLOTS];
  private int slot;
  private int usedInSlot;

  /** All other members are known to be done with this step. */
  private long doneByAll;

  // It waits until a word in a member's panel has reached a step.
  private int awaited = NOBODY;
  private int awaitedWord;
  private long awaitedStep;

  private int waitsWithoutLooking = WAITS_BEFORE_LOOKING;
  private boolean isAsleep;
  private boolean owesFence;

  /** Whether the watch polls it. */
  boolean isWatched;

  /**
   * Until the others have {@linkplain #join joined}, it takes no steps.
   *
   * @param wake wakes the loop of the member at a place
   * @param onReady runs in a poll, when a wait is over
   */
  public Board(
      MemorySegment panel,
      int place,
      int size,
      BoardWatch watch,
      IntConsumer wake,
      Runnable onReady) {
    this.place = place;
    this.watch = watch;
    this.wake = wake;
    this.onReady = onReady;
    own = new FrameMemory(panel);
    panels = new FrameMemory[size];
    panels[place] = own;
  }

  /** For a team that shares a JVM, before any member has joined. */
  public void lendFrom(int shelf) {
    own.putInt(SHELF, shelf);
  }

  public int shelfOf(int member) {
    return panels[member].getInt(SHELF);
  }

  public void join(int member, MemorySegment panel) {
    panels[member] = new FrameMemory(panel);
  }

  public boolean hasJoined(int member) {
    return panels[member] != null;
  }

  public FrameMemory panel(int member) {
    return panels[member];
  }

  /** Finds room in its own panel for a step's data, once nobody reads what lay there. */
  public int claim(long step, int bytes) {
    boolean fitsCell = bytes <= CELL_BYTES - CELL_HEADER_BYTES;
    boolean fitsSlot = fitsCell || bytes <= Round.SLOT_BYTES - usedInSlot;
    int into = fitsSlot ? slot : (slot + 1) % SLOTS;
    long overwritten = fitsSlot ? step - CELLS : Math.max(step - CELLS, lastStepInSlot[into]);
    if (!areAllDone(overwritten)) {
      return NOT_YET;
    }
    if (fitsCell) {
      return cellOf(step) + CELL_HEADER_BYTES;
    }
    int start = fitsSlot ? usedInSlot : 0;
    slot = into;
    usedInSlot = start + BitUtil.align(bytes, PAIR_BYTES);
    lastStepInSlot[into] = step;
    return FIRST_SLOT + into * Round.SLOT_BYTES + start;
  }

  /**
   * Shows the others what it has written at a claimed offset. The digest stands for all calls so
   * far.
   */
  public void pin(long step, long digest, int offset) {
    int cell = cellOf(step);
    own.putLong(cell + Long.BYTES, (digest & ~OFFSET_MASK) | offset);
    own.setRelease(cell, step);
    announce();
  }

  /** Where a member's data of this step lies in its panel. */
  public int find(int member, long step, long digest) {
    FrameMemory panel = panels[member];
    int cell = cellOf(step);
    if (panel.getAcquire(cell) < step
        && !comesAtOnce(panel, cell, step)
        && await(member, cell, step)) {
      return NOT_YET;
    }
    long word = panel.getLong(cell + Long.BYTES);
    return (word ^ digest) >>> OFFSET_BITS == 0 ? (int) (word & OFFSET_MASK) : OUT_OF_STEP;
  }

  /** This rank reads nothing more of this step or of earlier ones. */
  public void finish(long step) {
    own.setRelease(DONE, step);
    announce();
  }

  public long doneBy(int member) {
    return panels[member].getAcquire(DONE);
  }

  /** The member that it waits for, after {@link #NOT_YET}. */
  public int awaited() {
    return awaited;
  }

  public void stopWaiting() {
    awaited = NOBODY;
    if (isAsleep) {
      setArmed(false);
    }
  }

  /** Notes a call of the communicator, whether or not it uses the board. */
  public void log(long call, Signature signature) {
    CallLog.write(own, LOG, call, signature);
  }

  /** Null unless the member has lately made the call of that number. */
  public @Nullable Signature signatureOf(int member, long call) {
    return CallLog.read(panels[member], LOG, call);
  }

  /** Afterwards it touches no panel. */
  public void close() {
    stopWaiting();
    if (owesFence) {
      wakeAfterFence();
    }
    watch.remove(this);
  }

  /** Returns whether a wait has ended. */
  boolean poll() {
    if (owesFence) {
      wakeAfterFence();
    }
    if (awaited == NOBODY || panels[awaited].getAcquire(awaitedWord) < awaitedStep) {
      return false;
    }
    stopWaiting();
    onReady.run();
    return true;
  }

  boolean isIdle() {
    return awaited == NOBODY && !owesFence;
  }

  /**
   * A sleeper sets its word and then polls; a member writes and then reads that word. With a full
   * fence in the middle of both, at least one sees what the other wrote.
   */
  void setArmed(boolean armed) {
    if (armed && awaited != NOBODY) {
      isAsleep = true;
      own.setRelease(ASLEEP_FOR, awaited + 1L);
      VarHandle.fullFence();
    } else if (isAsleep) {
      isAsleep = false;
      own.setRelease(ASLEEP_FOR, 0);
    }
  }

  /** If the others are not done with that step, the board waits as after {@link #NOT_YET}. */
  public boolean areAllDone(long step) {
    return step <= doneByAll || lookWhetherDone(step);
  }

  private boolean lookWhetherDone(long step) {
    long least = Long.MAX_VALUE;
    for (int member = 0; member < panels.length; member++) {
      if (member != place) {
        long done = doneBy(member);
        if (done < step && !comesAtOnce(panels[member], DONE, step) && await(member, DONE, step)) {
          return false;
        }
        least = Math.min(least, Math.max(done, step));
      }
    }
    doneByAll = least;
    return true;
  }

  /** Ranks that keep step pin at the same moment, and a look again is then quicker than a poll. */
  private boolean comesAtOnce(FrameMemory panel, int cell, long step) {
    if (waitsWithoutLooking > 0) {
      waitsWithoutLooking--;
      return false;
    }
    for (int look = 0; look < LOOKS; look++) {
      if (panel.getAcquire(cell) >= step) {
        return true;
      }
    }
    waitsWithoutLooking = WAITS_AFTER_LOOKING_IN_VAIN;
    return false;
  }

  /** Returns false if there is no need after all. */
  private boolean await(int member, int word, long step) {
    awaited = member;
    awaitedWord = word;
    awaitedStep = step;
    if (!isWatched) {
      watch.add(this);
    }
    if (watch.armed) {
      setArmed(true);
      if (panels[member].getAcquire(word) >= step) {
        stopWaiting();
        return false;
      }
    }
    return true;
  }

  /** The fence waits for the write to leave this core. Unless the loop sleeps, a poll will come. */
  private void announce() {
    if (watch.armed) {
      wakeAfterFence();
      return;
    }
    owesFence = true;
    if (!isWatched) {
      watch.add(this);
    }
    wakeSleepers();
  }

  private void wakeAfterFence() {
    owesFence = false;
    VarHandle.fullFence();
    wakeSleepers();
  }

  private void wakeSleepers() {
    for (int member = 0; member < panels.length; member++) {
      if (panels[member].getAcquire(ASLEEP_FOR) == place + 1L) {
        wake.accept(member);
      }
    }
  }

  private static int cellOf(long step) {
    return FIRST_CELL + ((int) step & (CELLS - 1)) * CELL_BYTES;
  }
}
