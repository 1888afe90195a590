/** Plots of a value over message size, as SVG or PNG. */
@NullMarked
package io.roundhouse.internal.cli.plot;

import org.jspecify.annotations.NullMarked;
