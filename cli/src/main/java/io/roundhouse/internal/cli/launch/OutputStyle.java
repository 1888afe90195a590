package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.rank.RankMain;

/** How the ranks' output appears. */
public enum OutputStyle {
  /** Every line starts with its rank. */
  PREFIXED,

  /**
   * Rank 0's lines have no prefix. A line with {@link RankMain#REASON_MARK} is shown only with the
   * report of its rank's failure.
   */
  RANK_ZERO_SPEAKS;

  /** How many of a job's first ranks have no prefix. */
  public int unprefixed() {
    return this == RANK_ZERO_SPEAKS ? 1 : 0;
  }
}
