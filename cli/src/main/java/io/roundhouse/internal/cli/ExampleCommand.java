package io.roundhouse.internal.cli;

import io.roundhouse.examples.actors.Actors;
import io.roundhouse.examples.farm.Farm;
import io.roundhouse.examples.heat.Heat;
import io.roundhouse.examples.nas.Cg;
import io.roundhouse.examples.nas.Fft;
import io.roundhouse.examples.particles.Particles;
import io.roundhouse.examples.smooth.Smooth;
import io.roundhouse.examples.survive.Survive;
import io.roundhouse.examples.train.Train;
import io.roundhouse.examples.wave.Wave;
import picocli.CommandLine.Command;

/** {@code roundhouse example}. Listing a class here makes it an example that takes job options. */
@Command(
    name = "example",
    description = "Run one of the example applications.",
    synopsisSubcommandLabel = "NAME",
    commandListHeading = "Examples:%n",
    subcommands = {
      Heat.class,
      Smooth.class,
      Survive.class,
      Farm.class,
      Particles.class,
      Wave.class,
      Fft.class,
      Cg.class,
      Train.class,
      Actors.class
    })
final class ExampleCommand {}
