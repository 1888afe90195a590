package io.roundhouse.internal.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares the hashed queues with MPI's rule spelt out on plain lists. */
class MatchQueuesTest {
  private static final class Key extends Unexpected {
    Key(Random random, boolean wildcards) {
      super(
          random.nextInt(2),
          wildcards && random.nextInt(4) == 0 ? ANY : random.nextInt(5),
          wildcards && random.nextInt(4) == 0 ? ANY : random.nextInt(40));
    }
  }

  private static boolean matches(Entry wanted, Entry message) {
    return wanted.context == message.context
        && (wanted.member == Entry.ANY || wanted.member == message.member)
        && (wanted.tag == Entry.ANY || wanted.tag == message.tag);
  }

  @Test
  void aMessageTakesTheOldestReceiveThatMatches() {
    Random random = new Random(1);
    Posted<Key> posted = new Posted<>();
    List<Key> model = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      if (random.nextInt(100) < 53) {
        model.add(new Key(random, true));
        posted.add(model.getLast());
      } else {
        Key message = new Key(random, false);
        Key expected = model.stream().filter(k -> matches(k, message)).findFirst().orElse(null);
        model.remove(expected);
        assertThat(posted.take(message.context, message.member, message.tag)).isSameAs(expected);
      }
    }
    assertThat(posted.takeAll(key -> true)).isNotEmpty().isEqualTo(model);
  }

  @Test
  void aReceiveFindsTheOldestMessageThatMatches() {
    Random random = new Random(2);
    UnexpectedMessages<Key> messages = new UnexpectedMessages<>();
    List<Key> model = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      if (random.nextInt(100) < 53) {
        model.add(new Key(random, false));
        messages.add(model.getLast());
      } else {
        // Wildcards come late, so that their indexes are built over stored messages.
        Key wanted = new Key(random, step > 5000);
        Key expected = model.stream().filter(m -> matches(wanted, m)).findFirst().orElse(null);
        assertThat(messages.find(wanted.context, wanted.member, wanted.tag)).isSameAs(expected);
        if (model.remove(expected)) {
          messages.remove(expected);
        }
      }
    }
    assertThat(messages.all()).isNotEmpty().isEqualTo(model);
  }
}
