/** Heat diffusion on a plate that is cut into one tile for each rank. */
@NullMarked
package io.roundhouse.examples.heat;

import org.jspecify.annotations.NullMarked;
