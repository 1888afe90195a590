package io.roundhouse.internal.board;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Two members of a board. An outcome that is not listed fails. */
public final class BoardStress {
  /** Only the part up to the first cells is used, and allocated. */
  private static final int PANEL_BYTES = 16 << 10;

  private static final long DIGEST = 7L << 40;

  private BoardStress() {}

  private static final class Pair {
    final BoardWatch[] watches = {new BoardWatch(), new BoardWatch()};
    final Board[] boards = new Board[2];
    final boolean[] woken = new boolean[2];

    Pair() {
      MemorySegment[] panels = {
        Arena.ofAuto().allocate(PANEL_BYTES, 128), Arena.ofAuto().allocate(PANEL_BYTES, 128)
      };
      for (int place = 0; place < 2; place++) {
        boards[place] =
            new Board(
                panels[place], place, 2, watches[place], member -> woken[member] = true, () -> {});
        boards[place].join(1 - place, panels[1 - place]);
      }
    }

    /** Writes two lines of a cell. Returns false if there is no room. */
    boolean pin(long step, long value) {
      int at = boards[0].claim(step, 112);
      if (at >= 0) {
        boards[0].own.putLong(at, value);
        boards[0].own.putLong(at + 104, value);
        boards[0].pin(step, DIGEST, at);
      }
      return at >= 0;
    }

    long take(long step) {
      int at = boards[1].find(0, step, DIGEST);
      return at < 0 ? at : boards[1].panel(0).getLong(at) + boards[1].panel(0).getLong(at + 104);
    }

    /** As a loop does, which polls once more. Returns whether that ended its wait. */
    boolean goToSleep(int place) {
      watches[place].setArmed(true);
      return watches[place].poll() > 0;
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"-1", "42"},
      expect = ACCEPTABLE,
      desc = "not yet, or whole")
  public static class APin {
    private final Pair pair = new Pair();

    @Actor
    public void pin() {
      pair.pin(1, 21);
    }

    @Actor
    public void take(J_Result result) {
      result.r1 = pair.take(1);
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "42", expect = ACCEPTABLE, desc = "it was read before its cell was used again")
  public static class ACellThatComesRound {
    private final Pair pair = new Pair();

    public ACellThatComesRound() {
      pair.pin(1, 21);
    }

    @Actor
    public void pin() {
      pair.pin(1 + Board.CELLS, 5);
    }

    @Actor
    public void take(J_Result result) {
      result.r1 = pair.take(1);
      pair.boards[1].finish(1);
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"true, true", "true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "the sleeper saw the pin, or was woken")
  public static class APinMeetsASleeper {
    private final Pair pair = new Pair();

    public APinMeetsASleeper() {
      pair.take(1);
    }

    @Actor
    public void pin() {
      pair.pin(1, 21);
      pair.watches[0].poll();
    }

    @Actor
    public void goToSleep(ZZ_Result result) {
      result.r1 = pair.goToSleep(1);
    }

    @Arbiter
    public void wasWoken(ZZ_Result result) {
      result.r2 = pair.woken[1];
    }
  }

  @JCStressTest
  @State
  @Outcome(
      id = {"true, true", "true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "the call that began beside a sleeping loop had room, or the loop was woken")
  public static class RoomMeetsALentThread {
    private final Pair pair = new Pair();

    public RoomMeetsALentThread() {
      pair.goToSleep(0);
      pair.goToSleep(1);
    }

    @Actor
    public void pin(ZZ_Result result) {
      result.r1 = pair.pin(1 + Board.CELLS, 5);
    }

    @Actor
    public void finish() {
      pair.boards[1].finish(1);
    }

    @Arbiter
    public void wasWoken(ZZ_Result result) {
      result.r2 = pair.woken[0];
    }
  }
}
