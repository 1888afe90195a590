/** A task farm that survives the death of its workers. */
@NullMarked
package io.roundhouse.examples.farm;

import org.jspecify.annotations.NullMarked;
