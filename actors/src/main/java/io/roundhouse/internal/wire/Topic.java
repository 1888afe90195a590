package io.roundhouse.internal.wire;

/** What a message and a receive without wildcards have in common, given the two ranks. */
public record Topic(long context, long tag, boolean collective) {
  public boolean covers(Envelope envelope) {
    return tag == envelope.tag()
        && context == envelope.context()
        && collective == envelope.isCollective();
  }
}
