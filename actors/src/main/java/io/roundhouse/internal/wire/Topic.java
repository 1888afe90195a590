package io.roundhouse.internal.wire;

/** What a message and a receive without wildcards have in common, given the two ranks. */
public record Topic(long context, long tag, boolean collective) {
  public boolean is(long otherContext, long otherTag, boolean isCollective) {
    return tag == otherTag && context == otherContext && collective == isCollective;
  }
}
