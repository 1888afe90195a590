package io.roundhouse.internal.cli;

import io.roundhouse.examples.heat.Heat;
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
    subcommands = {Heat.class, Smooth.class, Survive.class, Wave.class, Train.class})
final class ExampleCommand {}
