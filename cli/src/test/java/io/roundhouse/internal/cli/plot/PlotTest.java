package io.roundhouse.internal.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.cli.plot.Plot.Axis;
import io.roundhouse.internal.cli.plot.Plot.Curve;
import io.roundhouse.internal.cli.plot.Plot.Point;
import io.roundhouse.internal.cli.plot.Plot.Style;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlotTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.013, 1, 2, 2.01, 5, 5.01, 9.99, 58_000})
  void anAxisFromZeroHoldsItsLargestValueInAFewSteps(double most) {
    Axis axis = Axis.fromZero(most, String::valueOf);

    assertThat(axis.ticks()).startsWith(0.0).hasSizeBetween(5, 11);
    assertThat(axis.place(most)).isBetween(0.8, 1.0);
  }

  @Test
  void aCurveRunsFromCornerToCornerOnLogarithmicAxes() {
    List<Point> points = List.of(new Point(8, 1), new Point(32, 10), new Point(128, 100));
    Plot plot =
        new Plot(
            "title",
            Axis.ofSizes(List.of(8L, 128L), String::valueOf),
            Axis.ofDecades(1, 100, String::valueOf),
            List.of(new Curve("name", 0xff, Style.LINE_AND_DOTS, points)));

    assertThat(plot.svg())
        .contains("points='60.0,206.0 189.0,108.0 318.0,10.0'", "#0000ff", "<title>32: 10.0<");
  }

  @Test
  void aLoneSizeIsInTheMiddle() {
    assertThat(Axis.ofSizes(List.of(8L), String::valueOf).place(8)).isEqualTo(0.5);
  }
}
