package io.roundhouse.internal.transfer;

import io.roundhouse.internal.match.Entry;
import org.jspecify.annotations.Nullable;

/**
 * An immutable note of a send, receive or probe that waits.
 *
 * @param member a rank of the group, or {@link Entry#ANY}
 * @param remark what it waits for, if that is not its other end
 * @param hint what else on this rank may be the cause, as a sentence or nothing
 */
public record Wait(
    Group group,
    int member,
    long tag,
    @Nullable Call call,
    long sinceNanos,
    String verb,
    Waits.Place place,
    String remark,
    String hint) {
  public static Wait of(Transfer transfer, String remark, String hint) {
    return new Wait(
        transfer.group,
        transfer.awaitedMember,
        transfer.tag,
        transfer.call,
        transfer.sinceNanos,
        transfer.verb(),
        transfer.place,
        remark,
        hint);
  }

  public String describe() {
    if (call != null) {
      return call.describe(tag, group);
    }
    String own = group.rank() == group.ownWorldRank() ? "" : ", where it is rank " + group.rank();
    return describe(verb, member, tag, group) + own + remark;
  }

  /** Whether it is a send of the program's that no receive has matched. */
  public boolean awaitsReceive() {
    return call == null && place == Waits.Place.OFFERED;
  }

  static String describe(String verb, int member, long tag, Group group) {
    String role = verb.equals(Outbound.VERB) ? "destination " : "source ";
    return "%s(%s, %s) on %s"
        .formatted(
            verb,
            member == Entry.ANY ? "any source" : role + group.number(member),
            tag == Entry.ANY ? "any tag" : "tag " + tag,
            group.name());
  }
}
