package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.wire.Advertisement;
import io.roundhouse.internal.wire.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receives that one peer has advertised to this rank. One that crossed an envelope on its topic
 * is dropped, for that envelope takes its receive. Topics are told apart by a hash, so a few others
 * are dropped too, and their messages wait for a grant.
 */
final class Advertisements {
  private static final int BUCKETS = 32;

  record Standing(Channel channel, Advertisement advertisement) {}

  private final List<Standing> standing = new ArrayList<>(0);
  private final long[] latestFrame = new long[BUCKETS];

  Advertisements() {
    Arrays.fill(latestFrame, Long.MIN_VALUE);
  }

  void add(Channel channel, Advertisement advertisement) {
    Topic topic = advertisement.topic();
    if (latestFrame[bucket(topic.context(), topic.tag())] < advertisement.unseen()) {
      standing.add(new Standing(channel, advertisement));
    }
  }

  /** Notes the number of a frame that ends the topic's advertisement, and returns that if known. */
  @Nullable Standing take(long context, long tag, boolean collective, long frame) {
    latestFrame[bucket(context, tag)] = frame;
    for (int i = 0; i < standing.size(); i++) {
      Topic topic = standing.get(i).advertisement().topic();
      if (topic.tag() == tag && topic.context() == context && topic.collective() == collective) {
        return standing.remove(i);
      }
    }
    return null;
  }

  private static int bucket(long context, long tag) {
    return Long.hashCode(context + tag) & (BUCKETS - 1);
  }
}
