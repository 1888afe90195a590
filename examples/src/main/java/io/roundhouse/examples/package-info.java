/** What several examples share. */
@NullMarked
package io.roundhouse.examples;

import org.jspecify.annotations.NullMarked;
