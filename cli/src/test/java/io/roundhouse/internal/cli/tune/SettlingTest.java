package io.roundhouse.internal.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettlingTest {
  private final Settling settling = new Settling();

  private List<Boolean> windows(double compilerShare, double... seconds) {
    return Arrays.stream(seconds).mapToObj(each -> settling.onWindow(each, compilerShare)).toList();
  }

  @Test
  void workThatStillGetsQuickerHasNotSettled() {
    assertThat(windows(0, 200, 190, 100, 20, 19, 5, 1, 1, 1.1)).containsOnly(false);
    assertThat(windows(0, 0.95)).containsOnly(true);
  }

  @Test
  void steadyTimesDoNotCountWhileTheCompilerTakesACore() {
    assertThat(windows(0.9, 200, 200, 200, 200, 200, 200)).containsOnly(false);
    assertThat(windows(0.02, 200, 200, 200)).containsExactly(false, false, true);
  }
}
