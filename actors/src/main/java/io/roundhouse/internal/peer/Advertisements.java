package io.roundhouse.internal.peer;

import io.roundhouse.internal.transport.Link;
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
public final class Advertisements {
  private static final int BUCKETS = 32;

  /** An advertisement, and the link that it came on. */
  public record Heard(Link link, int rail, Advertisement advertisement) {}

  private final List<Heard> heard = new ArrayList<>(0);
  private final long[] latestFrame = new long[BUCKETS];

  public Advertisements() {
    Arrays.fill(latestFrame, Long.MIN_VALUE);
  }

  public void add(Link link, int rail, Advertisement advertisement) {
    Topic topic = advertisement.topic();
    if (latestFrame[bucket(topic.context(), topic.tag())] < advertisement.unseen()) {
      heard.add(new Heard(link, rail, advertisement));
    }
  }

  /** Notes the number of a frame that ends the topic's advertisement without using it. */
  public void end(long context, long tag, boolean collective, long frame) {
    latestFrame[bucket(context, tag)] = frame;
    if (!heard.isEmpty()) {
      take(context, tag, collective, frame);
    }
  }

  /** Notes the number of a frame that ends the topic's advertisement, and returns that if known. */
  public @Nullable Heard take(long context, long tag, boolean collective, long frame) {
    latestFrame[bucket(context, tag)] = frame;
    for (int i = 0; i < heard.size(); i++) {
      if (heard.get(i).advertisement().topic().is(context, tag, collective)) {
        return heard.remove(i);
      }
    }
    return null;
  }

  private static int bucket(long context, long tag) {
    return (int) (context + tag) & (BUCKETS - 1);
  }
}
