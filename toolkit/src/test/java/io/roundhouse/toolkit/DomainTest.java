package io.roundhouse.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Buffer;
import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.ElementType;
import io.roundhouse.HaloPlan.Stencil;
import io.roundhouse.Request;
import io.roundhouse.testkit.LocalCluster;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

@SuppressWarnings("CheckReturnValue")
class DomainTest {
  @Test
  void theShapeChoosesTheGridOfRanks() {
    LocalCluster.of(3)
        .run(
            world -> {
              Domain domain =
                  Domain.shape(2, 41, 200)
                      .periodic(false, true, false)
                      .ghosts(1)
                      .components(3)
                      .divide(world)
                      .join();
              assertThat(domain.grid().dimensions()).containsExactly(1, 1, 3);
              assertThat(domain.offset()).containsExactly(0, 0, 67L * world.rank());
              int width = world.rank() < 2 ? 67 : 66;
              assertThat(domain.extent()).containsExactly(2, 41, width);
              assertThat(domain.stride(1)).isEqualTo(3 * (width + 2));
              assertThat(domain.index(-1, -1, -1)).isZero();
              assertThat(domain.core())
                  .isEqualTo(new Box(new int[] {1, 1, 1}, new int[] {1, 40, width - 1}));
            });
  }

  @Test
  void itNeverMeetsTheProgramsCollectives() {
    LocalCluster.of(2)
        .run(
            world -> {
              Domain domain = Domain.shape(2).divide(world).join();
              Request<Void> early = world.rank() == 0 ? domain.grid().barrier() : null;
              int[][] whole = new int[2][1];
              Request<Void> gathered =
                  domain.gather(Buffer.of(new int[] {world.rank() + 5}), Buffer.of(whole), 1);
              (early == null ? domain.grid().barrier() : early).join();
              gathered.join();
              assertThat(whole[1]).containsExactly(6 * world.rank());
            });
  }

  @Test
  void ghostsMayTravelInLessPrecision() {
    LocalCluster.of(2)
        .run(
            world -> {
              Domain domain = Domain.shape(2).ghosts(1).periodic(true).divide(world).join();
              float[] cells = {0, 257, 0};
              domain.exchange(Buffer.of(cells).sentAs(ElementType.BFLOAT16), Stencil.STAR).join();
              assertThat(cells).containsExactly(256, 257, 256);
              domain.exchange(Buffer.of(cells), Stencil.STAR).join();
              assertThat(cells).containsExactly(257, 257, 257);
            });
  }

  @Test
  void ranksThatDescribeDifferentGridsAllFail() {
    LocalCluster.of(3)
        .run(
            world ->
                assertThatThrownBy(Domain.shape(world.rank() == 2 ? 31 : 30).divide(world)::join)
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("different grids"));
  }

  @Test
  void wrongArgumentsAreRefusedAtTheCall() {
    refuses("one to three axes", () -> Domain.shape());
    refuses("[4, 0]", () -> Domain.shape(4, 0));
    refuses("each of the 2 axes", () -> Domain.shape(4, 4).periodic(true));
    refuses("not -1", () -> Domain.shape(4).ghosts(-1));
    refuses("not 0", () -> Domain.shape(4).components(0));
    refuses("axes 0 to 0, but not 1", () -> Domain.shape(4).undivided(1));
    LocalCluster.of(3)
        .run(
            world -> {
              refuses(
                  "can be at most 2 x 2, and no such grid has 3 ranks",
                  () -> Domain.shape(5, 4).ghosts(2).divide(world));
              refuses("a rank's array", () -> Domain.shape(1 << 20, 1 << 20).divide(world));
              refuses("2^63", () -> Domain.shape(1L << 40, 1L << 40).divide(world));
              Domain domain = Domain.shape(6, 2).ghosts(1).divide(world).join();
              Buffer cells = Buffer.of(new int[16]);
              refuses("cells -1 to 2, but not 3", () -> domain.index(0, 3));
              refuses("2 coordinates, not 1", () -> domain.index(0));
              refuses(
                  "but not 4",
                  () -> domain.forEachRow(new Box(new int[2], new int[] {1, 5}), (_, _) -> {}));
              refuses(
                  "16 elements, for the shape 4 x 4",
                  () -> domain.gather(cells.slice(0, 4), cells, 0));
              refuses("'whole' must have 12", () -> domain.scatter(cells, cells, world.rank()));
              refuses("root is 3", () -> domain.gather(cells, cells, 3));
              refuses(
                  "NumPy has no BFLOAT16",
                  () -> domain.write(Path.of("x"), Buffer.of(new short[16], ElementType.BFLOAT16)));
              Domain other = Domain.shape(2, 6).divide(world).join();
              refuses("different grids", () -> domain.redistribute(cells, other, cells));
              Domain reversed =
                  Domain.shape(6, 2).divide(world.split(0, -world.rank()).join()).join();
              refuses("other ranks", () -> domain.redistribute(cells, reversed, cells));
              domain.close();
              assertThatIllegalStateException().isThrownBy(() -> domain.read(Path.of("x"), cells));
            });
  }

  private static void refuses(String reason, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(reason);
  }
}
