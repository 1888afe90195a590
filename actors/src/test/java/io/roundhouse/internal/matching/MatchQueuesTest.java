package io.roundhouse.internal.matching;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.ElementType;
import io.roundhouse.internal.wire.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares the hashed queues with MPI's rule spelt out on plain lists. */
class MatchQueuesTest {
  private static final class Key extends Entry {
    Key(Random random, boolean wildcards) {
      super(
          random.nextInt(2),
          wildcards && random.nextInt(4) == 0 ? ANY : random.nextInt(5),
          wildcards && random.nextInt(4) == 0 ? ANY : random.nextInt(40));
    }
  }

  private static boolean matches(Entry wanted, Entry message) {
    return wanted.context == message.context
        && (wanted.source == Entry.ANY || wanted.source == message.source)
        && (wanted.tag == Entry.ANY || wanted.tag == message.tag);
  }

  @Test
  void aMessageTakesTheOldestReceiveThatMatches() {
    Random random = new Random(1);
    Posted<Key> posted = new Posted<>(Key.class);
    List<Key> model = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      if (random.nextInt(100) < 53) {
        model.add(new Key(random, true));
        posted.add(model.getLast());
      } else {
        Key message = new Key(random, false);
        Key expected = model.stream().filter(k -> matches(k, message)).findFirst().orElse(null);
        model.remove(expected);
        assertThat(posted.take(message.context, message.source, message.tag)).isSameAs(expected);
      }
    }
    assertThat(posted.takeAll(key -> true)).isNotEmpty().isEqualTo(model);
  }

  @Test
  void aReceiveFindsTheOldestMessageThatMatches() {
    Random random = new Random(2);
    UnexpectedMessages messages = new UnexpectedMessages();
    List<Unexpected> model = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      if (random.nextInt(100) < 53) {
        Key key = new Key(random, false);
        Envelope envelope =
            new Envelope(
                step,
                key.context,
                key.source,
                key.tag,
                ElementType.INT,
                0,
                true,
                null,
                false,
                null);
        model.add(new Unexpected(null, envelope, Payloads.NONE, null));
        messages.add(model.getLast());
      } else {
        // Wildcards come late, so that their indexes are built over stored messages.
        Key wanted = new Key(random, step > 5000);
        Unexpected expected =
            model.stream().filter(m -> matches(wanted, m)).findFirst().orElse(null);
        assertThat(messages.find(wanted.context, wanted.source, wanted.tag)).isSameAs(expected);
        if (model.remove(expected)) {
          messages.remove(expected);
        }
      }
    }
    assertThat(messages.takeAll(message -> true)).isNotEmpty().isEqualTo(model);
  }
}
