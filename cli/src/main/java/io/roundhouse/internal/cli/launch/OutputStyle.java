package io.roundhouse.internal.cli.launch;

/** How the ranks' output appears. */
public enum OutputStyle {
  /** Every line starts with its rank. */
  PREFIXED,

  /**
   * Rank 0's lines have no prefix. A line of standard error that starts with {@link #REASON_MARK}
   * says why its rank is about to fail, and is shown only with the report of that failure.
   */
  RANK_ZERO_SPEAKS;

  public static final String REASON_MARK = "roundhouse: ";

  String prefix(int rank) {
    return this == RANK_ZERO_SPEAKS && rank == 0 ? "" : "[" + rank + "] ";
  }
}
