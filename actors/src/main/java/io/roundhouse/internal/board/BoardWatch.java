package io.roundhouse.internal.board;

import io.roundhouse.internal.loop.Poller;
import org.agrona.collections.ArrayUtil;

/**
 * The boards that the progress actor polls: those that wait, and a few that have lately been used.
 */
public final class BoardWatch implements Poller {
  private static final int MOST_IDLE = 4;

  /** Whether the loop sleeps, or is about to. */
  boolean armed;

  private Board[] boards = {};

  @Override
  public int poll() {
    int found = 0;
    for (Board board : boards) {
      if (board.poll()) {
        found++;
      } else if (boards.length > MOST_IDLE && board.isIdle()) {
        remove(board);
      }
    }
    return found;
  }

  @Override
  public void setArmed(boolean armed) {
    this.armed = armed;
    for (Board board : boards) {
      board.setArmed(armed);
    }
  }

  void add(Board board) {
    board.isWatched = true;
    boards = ArrayUtil.add(boards, board);
  }

  void remove(Board board) {
    board.isWatched = false;
    boards = ArrayUtil.remove(boards, board);
  }
}
