package io.roundhouse.internal.messaging;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.wire.Signature;
import org.jspecify.annotations.Nullable;

/**
 * An immutable note of a send, receive or probe that waits.
 *
 * @param member a rank of the group, or {@link Entry#ANY}
 * @param call null in point-to-point traffic
 * @param remark what it waits for, if that is not its other end
 * @param hint what else on this rank may be the cause, as a sentence or nothing
 */
public record Sighting(
    Group group,
    int member,
    long tag,
    @Nullable Signature call,
    long sinceNanos,
    String verb,
    Waits.Place place,
    String remark,
    String hint) {
  public String describe() {
    if (call != null) {
      return CallText.numbered(call, tag, group);
    }
    String own = group.rank() == group.ownWorldRank() ? "" : ", where it is rank " + group.rank();
    return Transfer.describe(verb, member, tag, group) + own + remark;
  }

  /** Whether it is a send of the program's that no receive has matched. */
  public boolean awaitsReceive() {
    return call == null && place == Waits.Place.OFFERED;
  }
}
