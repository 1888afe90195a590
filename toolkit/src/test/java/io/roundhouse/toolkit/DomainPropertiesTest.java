package io.roundhouse.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.HaloPlan.Stencil;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.testkit.LocalCluster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operation against a serial reference, on 1 to 12 ranks. */
class DomainPropertiesTest {
  private static final int MOST_RANKS = 12;

  @TempDir Path folder;

  @Test
  void onRandomGrids() {
    checkSeeds("in-process", 0, 96);
  }

  @Tag("large")
  @ParameterizedTest
  @ValueSource(strings = {"in-process", "shm", "tcp"})
  void onManyMore(String transport) {
    checkSeeds(transport, 1000 * transport.length(), 360);
  }

  private void checkSeeds(String transport, int first, int seeds) {
    List<Integer> divided =
        LocalCluster.of(MOST_RANKS)
            .withConfig(ConfigFactory.parseString("roundhouse.transports = " + transport))
            .withTimeout(Duration.ofMinutes(5))
            .call(
                world -> {
                  int count = 0;
                  for (int seed = first; seed < first + seeds; seed++) {
                    try (Communicator ranks =
                        world.subset(world.rank() <= seed % MOST_RANKS).join().orElse(null)) {
                      count += ranks != null && check(ranks, seed) ? 1 : 0;
                    } catch (AssertionError | RuntimeException e) {
                      throw new AssertionError("seed " + seed, e);
                    }
                  }
                  return count;
                });
    assertThat(divided.getFirst()).isBetween(seeds / 3, seeds - 1);
    assertThat(divided.getLast()).isPositive();
  }

  private boolean check(Communicator ranks, int seed) throws Exception {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    Sample sample = Sample.draw(random);
    if (sample.surfaces(ranks.size()).findAny().isEmpty()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sample.divide(ranks))
          .withMessageMatching(".*(too few|fewer) cells.*");
      return false;
    }
    try (Domain domain = sample.divide(ranks)) {
      checkDivision(sample, domain);
      checkLayout(sample, domain);
      int[] own = sample.expected(domain, 0);
      int[] star = own.clone();
      int[] box = own.clone();
      int root = random.nextInt(ranks.size());
      int[] whole = new int[ranks.rank() == root ? sample.whole().length : 0];
      int[] scattered = Sample.unset(domain);
      Path file = folder.resolve(seed + ".npy");
      Request.all(
              List.of(
                  domain.write(file, Buffer.of(own)),
                  domain.exchange(Buffer.of(star), Stencil.STAR),
                  domain.exchange(Buffer.of(box), Stencil.BOX),
                  domain.gather(Buffer.of(own), Buffer.of(whole), root),
                  domain.scatter(Buffer.of(sample.whole()), Buffer.of(scattered), root)))
          .join();
      assertThat(star).isEqualTo(sample.expected(domain, 1));
      assertThat(box).isEqualTo(sample.expected(domain, 3));
      assertThat(whole).isEqualTo(ranks.rank() == root ? sample.whole() : new int[0]);
      assertThat(scattered).isEqualTo(own);
      byte[] saved = Files.readAllBytes(file);
      int[] inFile = new int[sample.whole().length];
      ByteBuffer.wrap(saved, 128, saved.length - 128)
          .order(ByteOrder.nativeOrder())
          .asIntBuffer()
          .get(inFile);
      assertThat(inFile).isEqualTo(sample.whole());
      checkOtherDivisions(sample, random, domain, file);
    }
    return true;
  }

  private static void checkDivision(Sample sample, Domain domain) {
    int[] parts = domain.grid().dimensions();
    assertThat(sample.surface(parts))
        .isEqualTo(sample.surfaces(domain.grid().size()).min().orElseThrow());
    for (int axis = 0; axis < parts.length; axis++) {
      int least = (int) sample.shape()[axis] / parts[axis];
      assertThat(domain.extent()[axis]).isBetween(least, least + 1);
    }
  }

  private static void checkLayout(Sample sample, Domain domain) {
    int[] own = sample.expected(domain, 0);
    int[] visits = new int[domain.length()];
    domain.forEachRow(
        domain.core(), (from, to) -> IntStream.range(from, to).forEach(i -> visits[i] += 1));
    for (Box box : domain.shell()) {
      assertThat(box.isEmpty()).isFalse();
      domain.forEachRow(box, (from, to) -> IntStream.range(from, to).forEach(i -> visits[i] += 10));
    }
    int[] indices = new int[domain.length()];
    int[] expectedVisits = new int[domain.length()];
    int[] extent = domain.extent();
    sample.forEachHeldCell(
        domain,
        (cell, index) -> {
          boolean isCore =
              IntStream.range(0, cell.length)
                  .allMatch(
                      a -> cell[a] >= sample.ghosts() && cell[a] < extent[a] - sample.ghosts());
          indices[index] = domain.index(cell) - index;
          Arrays.fill(
              expectedVisits,
              index,
              index + sample.components(),
              own[index] == Sample.UNSET ? 0 : isCore ? 1 : 10);
        });
    assertThat(indices).containsOnly(0);
    assertThat(visits).isEqualTo(expectedVisits);

    int[] filled = Sample.unset(domain);
    domain.forEachCell(
        (position, index) -> {
          long place = 0;
          for (int axis = 0; axis < position.length; axis++) {
            place = place * sample.shape()[axis] + position[axis];
          }
          for (int i = 0; i < sample.components(); i++) {
            filled[index + i] = (int) place * sample.components() + i + 1;
          }
        });
    assertThat(filled).isEqualTo(own);
  }

  private static void checkOtherDivisions(Sample sample, Random random, Domain domain, Path file) {
    Communicator ranks = domain.grid();
    Sample other = drawnToFit(sample, random, ranks.size());
    try (Domain target = other.divide(ranks)) {
      int[] moved = Sample.unset(target);
      domain.redistribute(Buffer.of(sample.expected(domain, 0)), target, Buffer.of(moved)).join();
      assertThat(moved).isEqualTo(other.expected(target, 0));
    }

    int readers = random.nextInt(1, ranks.size() + 1);
    int fewer = sample.surfaces(readers).findAny().isPresent() ? readers : 1;
    try (Communicator some = ranks.subset(ranks.rank() < fewer).join().orElse(null);
        Domain reader = some == null ? null : sample.divide(some)) {
      if (reader != null) {
        int[] read = Sample.unset(reader);
        reader.read(file, Buffer.of(read)).join();
        assertThat(read).isEqualTo(sample.expected(reader, 0));
      }
    }
    assertThat(ranks.allreduce(1, Reduction.SUM).join()).isEqualTo(ranks.size());
  }

  private static Sample drawnToFit(Sample sample, Random random, int ranks) {
    Sample other = sample.redrawn(random);
    return other.surfaces(ranks).findAny().isPresent() ? other : drawnToFit(sample, random, ranks);
  }
}
