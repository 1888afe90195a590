package io.roundhouse.internal.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the queue and its index with MPI's rule spelt out on plain lists. */
class MatchQueuesTest {
  private static final int STEPS = 20_000;

  private final Random random = new Random(1);
  private final List<Entry> model = new ArrayList<>();

  private Entry key(boolean wildcards) {
    Entry key = new Entry();
    key.member = wildcards && random.nextInt(4) == 0 ? Entry.ANY : random.nextInt(5);
    key.tag = wildcards && random.nextInt(4) == 0 ? Entry.ANY : random.nextInt(40);
    return key;
  }

  private static boolean matches(Entry wanted, Entry message) {
    return (wanted.member == Entry.ANY || wanted.member == message.member)
        && (wanted.tag == Entry.ANY || wanted.tag == message.tag);
  }

  /** The queue is emptied after each period, and so has to build its index again. */
  private void compare(boolean holdsWildcards, int period) {
    MatchQueue<Entry> queue = new MatchQueue<>(holdsWildcards);
    boolean wasIndexed = false;
    for (int step = 0; step < STEPS; step++) {
      if (step % period == 0) {
        wasIndexed |= model.stream().anyMatch(entry -> entry.aliases != null);
        Collections.shuffle(model, random);
        model.forEach(queue::remove);
        assertThat(model).allMatch(entry -> entry.aliases == null && !queue.contains(entry));
        assertThat(queue.first()).isNull();
        model.clear();
      }
      if (random.nextInt(100) < 53) {
        model.add(key(holdsWildcards));
        queue.add(model.getLast());
      } else if (random.nextInt(20) == 0 && !model.isEmpty()) {
        // As a cancellation does.
        queue.remove(model.remove(random.nextInt(model.size())));
      } else {
        // Wildcards come late, so that their indexes are built over stored messages.
        Entry sought = key(!holdsWildcards && step % period > period / 4);
        Entry expected =
            model.stream()
                .filter(it -> holdsWildcards ? matches(it, sought) : matches(sought, it))
                .findFirst()
                .orElse(null);
        assertThat(queue.find(sought.member, sought.tag)).isSameAs(expected);
        if (model.remove(expected)) {
          queue.remove(expected);
        }
      }
    }
    assertThat(queue.stream().toList()).isNotEmpty().isEqualTo(model);
    assertThat(wasIndexed || model.stream().anyMatch(entry -> entry.aliases != null))
        .as("an index was built")
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 500, STEPS})
  void aMessageTakesTheOldestReceiveThatMatches(int period) {
    compare(true, period);
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 500, STEPS})
  void aReceiveFindsTheOldestMessageThatMatches(int period) {
    compare(false, period);
  }
}
